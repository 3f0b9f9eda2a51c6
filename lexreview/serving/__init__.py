"""The processes behind `serve`, and their supervisor."""
