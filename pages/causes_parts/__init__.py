"""The Find causes page's controls and views."""
