"""The Fit a curve page's controls and views."""
