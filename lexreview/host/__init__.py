"""The machine that it runs on: the data folder, files and child processes."""
