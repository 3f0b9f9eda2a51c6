"""Synsets, relations and who may review which; import and search."""
