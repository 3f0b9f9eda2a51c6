"""What the `review` and `pages` benchmarks share: sites, simulated data and reviewers."""
