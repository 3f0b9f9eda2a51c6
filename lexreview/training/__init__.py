"""Runs and schedules: snapshot, ntnmodel, published candidates."""
