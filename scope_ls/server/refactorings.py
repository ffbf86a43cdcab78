"""Code actions that no finding asks for."""

from lsprotocol import types

from scope_ls.ide.refactor.move import move_at
from scope_ls.server.connection import Connection
from scope_ls.server.files import Buffer
from scope_ls.server.transport import Json

MOVE = types.CodeActionKind.RefactorMove.value


def moves(connection: Connection, buffer: Buffer, params: types.CodeActionParams) -> list[Json]:
    # An editor asks by itself at every move of the cursor.
    is_automatic = params.context.trigger_kind == types.CodeActionTriggerKind.Automatic
    line, column, _, _ = buffer.span(params.range)
    if not (move := move_at(buffer.file.document, line, column, is_exact=is_automatic)):
        return []
    action: Json = {"title": move.title, "kind": MOVE}
    if edit := move.edits and buffer.file.workspace_edit(move.edits):
        return [{**action, "edit": edit}]
    reason = buffer.reword(move.refusal or "that would spoil a magic or a cell")
    action["disabled"] = {"reason": f"It cannot be moved: {reason}."}
    if connection.supports("textDocument", "codeAction", "disabledSupport"):
        return [action]
    # Any other client shows only the title.
    title = f"Cannot {move.title[0].lower()}{move.title[1:]}: {reason}"
    return [] if is_automatic else [{**action, "title": title}]
