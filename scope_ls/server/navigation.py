"""Between the workspace and `project/navigation/`: open files go in, and locations come out."""

from pygls.uris import from_fs_path

from scope_ls.ide.hover import Writers, WritersOf
from scope_ls.project.index.modules import NotReady
from scope_ls.project.navigation.files import SourceFile, TextFile
from scope_ls.project.navigation.reach import Reach
from scope_ls.project.navigation.writers import writers_of
from scope_ls.semantics.modules.project import is_supplied
from scope_ls.server.files import Buffer, OpenFile
from scope_ls.server.positions import range_of
from scope_ls.server.transport import Json
from scope_ls.server.workspace import Workspace
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.source import Span

_HOVER_BUDGET = 30_000
"""In bytes of source to read."""


def writers_if_ready(workspace: Workspace, file: OpenFile) -> WritersOf | None:
    index, path = workspace.index_for(file), file.path
    if path is None:
        return None

    def writers(name: str) -> Writers | None:
        try:
            with index.modules.limited_to(_HOVER_BUDGET):
                return writers_of(index, path, name)
        except NotReady:
            # This query reads the same files, and goes on in idle time.
            is_supplied(file.document.options.project, name)
            return None

    return writers


class ProjectView:
    """The project for the length of one request."""

    def __init__(self, workspace: Workspace, buffer: Buffer) -> None:
        workspace.look_at_disk()  # Not every client reports changes.
        index = workspace.index_for(buffer.file)
        self._encoding = buffer.encoding
        self._open: dict[TextFile, OpenFile] = {}
        sources = {}
        for number, file in enumerate(workspace.files.values()):
            if not file.is_too_large:
                # No import can spell this name, and its own imports start in the folder.
                path = file.path or index.configuration.absolute(f"untitled-{number}.py")
                sources[file] = source = SourceFile(path, file.document, file.notebook)
                self._open[source] = file
        self.reach = Reach(
            index, sources[buffer.file], sources.values(), workspace.settings.folders
        )

    def location(self, file: TextFile, span: Span) -> Json | None:
        """None in a closed notebook, whose cells have no URIs."""
        if file in self._open:
            return self._open[file].location(span)
        if not (written := file.as_written(span)):
            return None
        return {
            "uri": from_fs_path(file.path),
            "range": range_of(written, file.written.line, self._encoding),
        }

    def workspace_edit(self, edits: dict[TextFile, list[Edit]]) -> Json:
        changes: Json = {}
        for file, own in edits.items():
            if file in self._open:
                edit = self._open[file].workspace_edit(own)
                assert edit, "the rename has checked that the cells allow it"
                changes.update(edit["changes"])
            else:
                changes[from_fs_path(file.path) or file.path] = [
                    {"range": range_of(span, file.written.line, self._encoding), "newText": text}
                    for span, text in file.written_edits(own)
                ]
        return {"changes": changes}
