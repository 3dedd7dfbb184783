"""One module per lesson of the Learn page."""
