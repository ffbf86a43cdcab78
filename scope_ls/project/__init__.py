"""Settings, files, notebooks, star imports, the cache and the baseline."""
