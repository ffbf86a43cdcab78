"""Which functions use a name."""

from collections.abc import Collection, Iterable

from scope_ls.semantics.scopes.unit import Unit


class Users:
    """The functions that have a name as a local or take it from outside."""

    def __init__(self, functions: Iterable[Unit]) -> None:
        self._by_name: dict[str, set[Unit]] = {}
        self._names: dict[Unit, set[str]] = {}
        for unit in functions:
            self.update(unit, names_used_by(unit))

    def of(self, name: str) -> Collection[Unit]:
        return self._by_name.get(name, ())

    def update(self, unit: Unit, names: set[str]) -> None:
        """A function that is gone has no names."""
        before = self._names.pop(unit, set())
        for name in before - names:
            self._by_name[name].remove(unit)
            if not self._by_name[name]:
                del self._by_name[name]
        for name in names - before:
            self._by_name.setdefault(name, set()).add(unit)
        if names:
            self._names[unit] = names


def names_used_by(function: Unit) -> set[str]:
    return function.scope.outer.union(function.scope.bound)
