"""The versions that we check for, and the first version with each difference between them."""

import sys

Version = tuple[int, int]

VERSIONS: dict[str, Version] = {f"3.{minor}": (3, minor) for minor in range(10, 16)}
RUNNING: Version = min(sys.version_info[:2], max(VERSIONS.values()))

INLINED_COMPREHENSIONS = (3, 12)
LAZY_ANNOTATIONS = (3, 14)
