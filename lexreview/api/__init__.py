"""The REST API. Like the pages, it holds no rule of its own."""
