"""CSV and xlsx, a row at a time."""
