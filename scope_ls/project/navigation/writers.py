"""Which other files assign a module's attribute. Summaries tell, so a hover can afford to ask."""

from scope_ls.ide.hover import Writers
from scope_ls.project.index.index import Index
from scope_ls.project.index.namespaces import Definition


def writers_of(index: Index, path: str, name: str) -> Writers:
    """Raises `NotReady` if the index's budget runs out."""
    own, original = Definition(path, name), index.program.namespaces.meaning(path, name)
    writers = Writers(_files_that_store(index, own))
    if not original or original == own or not original.name:
        return writers
    return writers._replace(
        original=(index.configuration.relative(original.module), original.name),
        of_original=_files_that_store(index, original),
    )


def _files_that_store(index: Index, attribute: Definition) -> tuple[str, ...]:
    setters = index.program.users.setters(*attribute)
    return tuple(index.configuration.relative(path) for path in setters if path != attribute.module)
