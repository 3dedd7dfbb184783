"""The forecasting models, on arrays of steps x series."""
