"""WN-LMF's relations and their rules, in plain Python: the app uses them everywhere."""
