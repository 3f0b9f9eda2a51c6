"""The steps of a run around the model: fitting, evaluating and storing it."""
