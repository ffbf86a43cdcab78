"""Where the standard library, its stubs and the installed packages are."""

import os
import re
import sys
from collections.abc import Iterator
from functools import cached_property

from scope_ls.project.index.disk import Disk
from scope_ls.semantics.versions import RUNNING, Version

_REMOVED = """aifc asynchat asyncore audioop binhex cgi cgitb chunk crypt distutils imghdr imp
lib2to3 mailcap msilib nis nntplib ossaudiodev pipes smtpd sndhdr spwd sunau telnetlib uu xdrlib"""
_ADDED = {
    "tomllib": (3, 11),
    "annotationlib": (3, 14),
    "compression": (3, 14),
    "profiling": (3, 15),
}

STANDARD = sys.stdlib_module_names.union(_REMOVED.split(), _ADDED)
"""The top-level modules of any version that we check."""
NEVER_HIDDEN = frozenset(
    """__main__ abc atexit builtins codecs encodings errno faulthandler gc genericpath io itertools
    marshal nt ntpath os posix posixpath pwd site stat sys time zipimport""".split()  # noqa: SIM905
)
"""These are built in, or loaded before any file of a project can be found."""


def is_standard_everywhere(name: str, target: Version) -> bool:
    """Whether the target and all later versions have this module."""
    return name in STANDARD and name not in _REMOVED.split() and _ADDED.get(name, target) <= target


class Environment:
    def __init__(self, prefix: str, disk: Disk) -> None:
        self._prefix = prefix
        self._disk = disk

    def library(self, target: Version) -> tuple[str, bool]:
        """A standard library's directory, and whether it is the target's own."""
        if target == RUNNING == sys.version_info[:2]:
            return os.path.dirname(os.__file__), True
        own = os.path.join(self._prefix, "lib", "python{}.{}".format(*target))
        if self._disk.has(os.path.join(own, "os.py")):
            return own, True
        return os.path.dirname(os.__file__), False

    @cached_property
    def libraries(self) -> list[str]:
        return [os.path.dirname(os.__file__), os.path.join(self._prefix, "lib", "python3")]

    @cached_property
    def sites(self) -> list[str]:
        lib = os.path.join(self._prefix, "lib")
        versions = sorted(self._disk.entries(lib).directories)
        found = [os.path.join(lib, name, "site-packages") for name in versions if "python" in name]
        found.append(os.path.join(self._prefix, "Lib", "site-packages"))
        return list(filter(self._disk.has, found))

    @cached_property
    def added_paths(self) -> list[str]:
        """The plain lines of `.pth` files. Python would run those that start with `import`."""
        return [
            os.path.normpath(os.path.join(site, line.rstrip()))
            for site, text in self._texts(r".*\.pth")
            for line in text.splitlines()
            if line.strip() and not line.startswith(("#", "import ", "import\t"))
        ]

    @cached_property
    def mapped_packages(self) -> dict[str, str]:
        """By top-level name, the directory that holds it. An editable install may list them."""
        import ast

        found = {}
        for _, text in self._texts(r"__editable__.*_finder\.py"):
            match = re.search(r"^MAPPING\b.*?= (\{.*\})$", text, re.MULTILINE)
            try:
                mapping = dict(ast.literal_eval(match[1] if match else "{}"))
            except (SyntaxError, TypeError, ValueError):
                continue
            for name, path in mapping.items():
                if os.path.basename(str(path)) == name:
                    found[name] = os.path.dirname(path)
        return found

    def _texts(self, pattern: str) -> Iterator[tuple[str, str]]:
        for site in self.sites:
            for name in sorted(self._disk.entries(site).files):
                if re.fullmatch(pattern, name):
                    data = self._disk.read(os.path.join(site, name)) or b""
                    yield site, data.decode(errors="replace")
