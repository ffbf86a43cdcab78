"""Settings, files, notebooks, the index, the cache and the baseline."""
