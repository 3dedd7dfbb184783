"""The Save and share page's controls and views."""
