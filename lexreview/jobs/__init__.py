"""One way to run long work on Celery: progress, cancel, recovery."""
