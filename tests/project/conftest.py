from tests.support.workdir import project  # noqa: F401
