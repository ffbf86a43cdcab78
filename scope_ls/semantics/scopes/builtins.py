"""The names that exist without a binding, by version and never from the running Python."""

from functools import cache

from scope_ls.semantics.scopes.unit import Dialect
from scope_ls.semantics.versions import (
    CLASS_CELL_SINCE,
    LAZY_ANNOTATIONS,
    NO_CACHED_ATTRIBUTE,
    STATIC_CLASS_ATTRIBUTES,
    Version,
)

_ADDED = {
    (3, 10): """
    ArithmeticError AssertionError AttributeError BaseException BlockingIOError BrokenPipeError
    BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError
    ConnectionRefusedError ConnectionResetError DeprecationWarning EOFError Ellipsis
    EncodingWarning EnvironmentError Exception False FileExistsError FileNotFoundError
    FloatingPointError FutureWarning GeneratorExit IOError ImportError ImportWarning
    IndentationError IndexError InterruptedError IsADirectoryError KeyError KeyboardInterrupt
    LookupError MemoryError ModuleNotFoundError NameError None NotADirectoryError NotImplemented
    NotImplementedError OSError OverflowError PendingDeprecationWarning PermissionError
    ProcessLookupError RecursionError ReferenceError ResourceWarning RuntimeError RuntimeWarning
    StopAsyncIteration StopIteration SyntaxError SyntaxWarning SystemError SystemExit TabError
    TimeoutError True TypeError UnboundLocalError UnicodeDecodeError UnicodeEncodeError
    UnicodeError UnicodeTranslateError UnicodeWarning UserWarning ValueError Warning
    WindowsError ZeroDivisionError __build_class__ __debug__ __doc__ __import__ __loader__
    __name__ __package__ __spec__ abs aiter all anext any ascii bin bool breakpoint bytearray
    bytes callable chr classmethod compile complex copyright credits delattr dict dir divmod
    enumerate eval exec exit filter float format frozenset getattr globals hasattr hash help hex
    id input int isinstance issubclass iter len license list locals map max memoryview min next
    object oct open ord pow print property quit range repr reversed round set setattr slice
    sorted staticmethod str sum super tuple type vars zip
    """,
    (3, 11): "BaseExceptionGroup ExceptionGroup",
    (3, 13): "PythonFinalizationError _IncompleteInputError",
    (3, 15): "ImportCycleError __lazy_import__ frozendict sentinel",
}

BUILTIN_SINCE = {name: version for version, names in _ADDED.items() for name in names.split()}

MODULE_NAMES = frozenset(
    [
        "__name__",
        "__doc__",
        "__package__",
        "__loader__",
        "__spec__",
        "__file__",
        "__cached__",
        "__builtins__",
        "__annotations__",
        "__annotate__",
        "__conditional_annotations__",
    ]
)
"""Those that a module starts out with, on one version or another."""
PACKAGE_NAMES = frozenset({"__path__"})
SPECIAL_NAMES = MODULE_NAMES.union(
    PACKAGE_NAMES, CLASS_CELL_SINCE, ("__module__", "__qualname__", "__firstlineno__")
)
STUB_NAMES = frozenset({"reveal_type"})
"""Only type checkers read a stub, and they know this one without an import."""
NOTEBOOK_NAMES = frozenset(
    [
        "get_ipython",
        "display",
        "In",
        "Out",
        "_",
        "__",
        "___",
        "_i",
        "_ii",
        "_iii",
        "_ih",
        "_oh",
        "_dh",
        "__IPYTHON__",
    ]
)


@cache
def builtin_names(target: Version) -> frozenset[str]:
    return frozenset(name for name, since in BUILTIN_SINCE.items() if since <= target)


def module_names(target: Version, is_package: bool) -> frozenset[str]:
    """What every module starts out with. Up to 3.13, a script has `__annotations__` regardless."""
    lacking = {"__annotate__", "__conditional_annotations__"}
    if target >= LAZY_ANNOTATIONS:
        lacking.add("__annotations__")
    if target >= NO_CACHED_ATTRIBUTE:
        lacking.add("__cached__")
    return (MODULE_NAMES - lacking).union(PACKAGE_NAMES if is_package else ())


def annotation_names(dialect: Dialect, is_annotated: bool) -> set[str]:
    """What a module starts out with for its annotations' sake, once these are lazy."""
    names = {"__conditional_annotations__"} if is_annotated else set()
    if dialect.future_annotations:
        return names | {"__annotations__"}
    return names | {"__annotate__"} if is_annotated else names


def class_body_names(target: Version, generic: bool) -> set[str]:
    """What the compiler binds at the start of a class body."""
    names = {"__module__", "__qualname__"}
    if generic:
        names.add("__type_params__")
    if target >= STATIC_CLASS_ATTRIBUTES:
        names.add("__firstlineno__")
    return names
