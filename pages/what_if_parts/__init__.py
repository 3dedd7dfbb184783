"""The What if page's controls and views."""
