"""What import statements load and bind, as plain data."""

import ast
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scope_ls.syntax.tree import own_statements

STAR = "*"


class ModuleName(NamedTuple):
    """As an import writes it."""

    dotted: str
    dots: int = 0


def written(module: ModuleName) -> str:
    return "." * module.dots + module.dotted


class Import(NamedTuple):
    """One name of an import statement."""

    name: str
    """The variable that it binds, or STAR."""
    module: ModuleName
    attribute: str | None = None
    """What `from` takes out of the module."""
    is_renamed: bool = False

    @property
    def bound_object(self) -> ModuleName:
        """The path of what the variable gets: `import a.b` binds `a`."""
        dotted, dots = self.module
        if self.attribute:
            return ModuleName(f"{dotted}.{self.attribute}".lstrip("."), dots)
        return self.module if self.is_renamed else ModuleName(self.name)


def read_import(statement: ast.Import | ast.ImportFrom, alias: ast.alias) -> Import:
    is_renamed = alias.asname is not None
    if isinstance(statement, ast.Import):
        name = alias.asname or alias.name.partition(".")[0]
        return Import(name, ModuleName(alias.name), None, is_renamed)
    module = ModuleName(statement.module or "", statement.level)
    return Import(alias.asname or alias.name, module, alias.name, is_renamed)


def imports_in(body: Iterable[ast.stmt]) -> Iterator[Import]:
    """Those of one scope's statements, however deep in its branches."""
    for statement in own_statements(body):
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in statement.names:
                yield read_import(statement, alias)
