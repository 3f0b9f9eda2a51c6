"""Where lexicons come from: files, the catalogue and the starter set."""
