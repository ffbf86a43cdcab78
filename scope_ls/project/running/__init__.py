"""A run of the checker: scheduling, workers, the cache, the baseline and `--fix`."""
