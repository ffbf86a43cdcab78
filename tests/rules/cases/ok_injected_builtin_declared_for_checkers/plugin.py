from typing import TYPE_CHECKING

if TYPE_CHECKING:
    __options__: dict[str, str]


def colour():
    return __options__["colour"]  # want: info type-checking-only
