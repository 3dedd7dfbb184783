"""The Drivers page's controls and views."""
