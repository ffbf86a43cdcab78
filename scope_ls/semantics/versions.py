"""The versions that we check for, and the first version with each difference between them."""

import sys

Version = tuple[int, int]

VERSIONS: dict[str, Version] = {f"3.{minor}": (3, minor) for minor in range(10, 16)}
RUNNING: Version = min(sys.version_info[:2], max(VERSIONS.values()))

# Grammar.
EXCEPT_STAR = (3, 11)
STAR_IN_SUBSCRIPT = (3, 11)  # also `*args: *Ts`
TYPE_PARAMETER_LISTS = (3, 12)  # also the `type` statement
TOKENISED_F_STRINGS = (3, 12)
TYPE_PARAMETER_DEFAULTS = (3, 13)
TEMPLATE_STRINGS = (3, 14)
BARE_EXCEPTION_LISTS = (3, 14)
LAZY_IMPORTS = (3, 15)
UNPACKING_COMPREHENSIONS = (3, 15)
PLUS_IN_PATTERNS = (3, 15)

# Scopes.
WALRUS_LOOKUP_IS_MANGLED = (3, 11)
INLINED_COMPREHENSIONS = (3, 12)
LAZY_ANNOTATIONS = (3, 14)
SNAPSHOT_LOCALS = (3, 13)  # each `locals()` of a function is a new dictionary
CELLS_AMONG_LOCALS = (3, 11)  # a parameter's cell takes the parameter's slot
ELSE_BEFORE_HANDLERS = (3, 11)  # the order in which a try statement is compiled
STATIC_CLASS_ATTRIBUTES = (3, 13)  # __firstlineno__ and __static_attributes__
FEWER_SAVED_NAMES = (3, 14)  # a comprehension inlined in a class saves only its own variables
POSITIONAL_ONLY_FIRST = (3, 15)  # the order in which annotations are compiled
CLASS_CELL_THROUGH_INLINING = (3, 14)  # for a lambda in a comprehension in a class body
NO_CACHED_ATTRIBUTE = (3, 15)  # a module's __cached__
CLASS_CELL_SINCE = {
    "__class__": (3, 10),
    "__classdict__": (3, 12),
    "__conditional_annotations__": (3, 14),
}

# The standard library.
LOCAL_OBJECT_IS_PICKLING_ERROR = (3, 14)

# What the compiler refuses.
NESTED_ASYNC_COMPREHENSIONS = (3, 11)
WALRUS_MAY_REBIND_TARGET_OPERAND = (3, 12)  # `[(i := 0) for a[i] in b]`
EXTRA_BLOCK_FOR_GENERATORS = (3, 12)
EXTRA_BLOCK_FOR_INLINING = (3, 13)
SCOPES_IN_CLASS_ANNOTATION_SCOPES = (3, 13)
RELATIVE_FUTURE_IS_ORDINARY = (3, 13)
HANDLERS_COLLECTED_BEFORE_ELSE = (3, 13)
CHECKS_WHILE_COLLECTING = (3, 14)  # `await` and `__debug__`, even in code that is not compiled

# Its lines and words.
ATTRIBUTE_ERROR_ON_LAST_LINE = (3, 11)
MAPPING_WILDCARDS_COMPILED = (3, 11)
PRECISE_ERROR_LINES = (3, 12)
YIELD_FROM_NAMED = (3, 12)
ANNOTATION_ERRORS_REWORDED = (3, 12)
TYPE_VARIABLE_PART_NAMED = (3, 13)
DUPLICATE_PARAMETER_REWORDED = (3, 15)
