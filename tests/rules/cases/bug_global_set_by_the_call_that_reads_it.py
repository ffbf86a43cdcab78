# python: 3.12
def load_settings():
    loaded = {"retries": 3}
    loaded["timeout"] = loaded["retries"] * 10
    return settings  # want: warning possibly-unbound


settings = load_settings()
print(settings)
