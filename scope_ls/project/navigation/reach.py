"""The files that a request looks through: the workspace folders and the file's own project."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial

from scope_ls.engine.document import Document
from scope_ls.ide.refactor.refusal import RenameRefused
from scope_ls.project.config.configuration import Configuration
from scope_ls.project.config.settings import Settings
from scope_ls.project.files.contents import decode
from scope_ls.project.files.discovery import Listing, find_files, list_directory
from scope_ls.project.index.disk import read_if_possible
from scope_ls.project.index.index import Index
from scope_ls.project.index.roots import is_within
from scope_ls.project.loader import python_of
from scope_ls.project.navigation.files import Doctest, SourceFile, TextFile
from scope_ls.project.problems import Problem
from scope_ls.syntax.source import Source

PYTHON = (".py", ".pyi", ".pyw", ".ipynb")
PROSE = (".md", ".rst", ".txt")
_OTHER_TEXT = (
    "",
    ".cfg",
    ".conf",
    ".ini",
    ".json",
    ".pxd",
    ".pyx",
    ".sh",
    ".toml",
    ".yaml",
    ".yml",
)
_LARGEST_TEXT = 1 << 20
"""A larger file that is not Python is taken for data."""
_SHEBANG = re.compile(rb"#!.*(?:python|pypy|\buv\b)")


class _Unconfigured(Configuration):
    """A file that is excluded from checking can be broken all the same."""

    def settings_in(self, directory: str) -> Settings:
        return self.fallback


class Reach:
    """Each file is read once. Those that are not open have documents that the index never sees."""

    def __init__(
        self,
        index: Index,
        origin: SourceFile,
        opened: Iterable[SourceFile] = (),
        folders: Sequence[str] = (),
    ) -> None:
        self.index = index
        self.origin = origin
        """The file that the request is about."""
        self._folders = folders
        self._opened = {file.path: file for file in (*opened, origin)}
        self._files: dict[str, TextFile | None] = dict(self._opened)

    def source(self, path: str) -> SourceFile | None:
        """Any file of Python, even one beyond the reach."""
        file = self._file(path)
        return file if isinstance(file, SourceFile) else None

    def holds(self, path: str) -> bool:
        return path in self._paths

    @cached_property
    def files(self) -> list[TextFile]:
        return list(filter(None, map(self._file, self._paths)))

    def with_word(self, word: str) -> Iterator[TextFile]:
        """Doctests follow their hosts."""
        for file in self.files:
            if file.has_word(word):
                yield file
                yield from (doctest for doctest in file.doctests if doctest.has_word(word))

    def links_to(self, path: str) -> list[str]:
        """The other paths of the same file."""
        real = os.path.realpath(path)
        found = self._links.get(real, [])
        return [each for each in (*found, real) if found and each != path and self.holds(each)]

    def shown(self, file: TextFile) -> str:
        path = (file.host if isinstance(file, Doctest) else file).path
        return self.index.configuration.relative(path)

    @contextmanager
    def naming(self, file: TextFile) -> Iterator[None]:
        """A refusal within the block is about this file."""
        try:
            yield
        except RenameRefused as refusal:
            if file is self.origin or refusal.is_elsewhere:
                raise
            notebook = file.notebook if isinstance(file, SourceFile) else None
            message = notebook.reword(str(refusal), None) if notebook else str(refusal)
            raise type(refusal)(f"In {self.shown(file)}: {message}", True) from None

    @cached_property
    def _links(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in filter(os.path.islink, self._paths):
            found.setdefault(os.path.realpath(path), []).append(path)
        return found

    @cached_property
    def _paths(self) -> dict[str, None]:
        home, tops = self.index.layout.home(self.origin.path), list(self._folders)
        loose = ""
        if home.project:
            tops.append(home.project)
        elif not any(is_within(self.origin.path, top) for top in tops):
            tops.append(loose := home.roots[0])
        found = set(self._opened)
        for top in dict.fromkeys(tops):
            lister = partial(self._list, loose)
            files = find_files([top], _Unconfigured(base=top), lister=lister).files
            found.update(
                path
                for path, _, status, _ in files
                if path.endswith(PYTHON) or (status and status.st_size <= _LARGEST_TEXT)
            )
        return dict.fromkeys(sorted(found))

    def _list(self, loose: str, directory: str, _: str) -> Listing:
        """`loose` is no project, and may be a home directory: only its packages are entered."""
        directories, files, markers = list_directory(directory)
        if directory == loose:
            is_package = self.index.layout.roots.is_package
            directories = [name for name in directories if is_package(os.path.join(loose, name))]
        with os.scandir(directory) as entries:
            files += [
                entry.name
                for entry in entries
                if os.path.splitext(entry.name)[1] in (*PROSE, *_OTHER_TEXT) and entry.is_file()
            ]
        return directories, files, markers

    def _file(self, path: str) -> TextFile | None:
        if path not in self._files:
            self._files[path] = self._read(path)
        return self._files[path]

    def _read(self, path: str) -> TextFile | None:
        data = read_if_possible(path)
        if data is None:
            return None
        if not (path.endswith(PYTHON) or _SHEBANG.match(data)):
            return None if b"\0" in data else _as_text(path, data)
        try:
            text, encoding = decode(data)
            code, notebook = python_of(text, path)
        except Problem:
            return _as_text(path, data)
        options = self.index.configuration.options_for(path, is_forgiving=True)
        document = Document(code, options._replace(project=partial(self.index.ask, path)))
        file = SourceFile(path, document, notebook, encoding)
        if notebook:
            file.written = Source(text)
        return file


def _as_text(path: str, data: bytes) -> TextFile:
    return TextFile(path, Source(data.decode("utf-8-sig", "replace")))
