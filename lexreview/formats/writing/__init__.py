"""Plain records to new WN-LMF files."""
