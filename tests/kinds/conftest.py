from tests.support.workdir import project

__all__ = ["project"]
