"""The Data page's controls and views."""
