# python: 3.12
def make_settings(timeout):
    class Settings:
        timeout = timeout  # want: error unbound-name

    return Settings


make_settings(30)
