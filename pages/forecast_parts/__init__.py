"""The Forecast page's controls and views."""
