"""What each name in a Python program is, and where that goes wrong."""

__version__ = "0.1.0"
__all__ = ["Problem", "Result", "analyze"]

# Every command imports this file, so it imports nothing: not even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from scope_ls.api import Result, analyze
    from scope_ls.project.problems import Problem
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from scope_ls import api

        return getattr(api, name)
