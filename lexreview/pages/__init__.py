"""The htmx pages. They hold no rule of their own."""
