"""What lemmas and glosses tell about each concept."""
