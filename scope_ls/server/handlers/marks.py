"""What the editor draws over the text: colours and hints."""

from lsprotocol import types

from scope_ls.ide.hints import capture_hints
from scope_ls.ide.tokens import Delta, Full
from scope_ls.server.files import Buffer
from scope_ls.server.transport import Json
from scope_ls.server.workspace import Workspace
from scope_ls.syntax.source import Span


def all_tokens(workspace: Workspace, buffer: Buffer, params: object) -> Json:
    if buffer.cell:
        return _tokens_between(buffer, buffer.lines[0], buffer.lines[-1])
    return _result(buffer, buffer.tokens.full(buffer.file.document))


def changed_tokens(
    workspace: Workspace, buffer: Buffer, params: types.SemanticTokensDeltaParams
) -> Json:
    if buffer.cell:
        return all_tokens(workspace, buffer, params)
    previous = params.previous_result_id.removeprefix(buffer.result_prefix)
    return _result(buffer, buffer.tokens.delta(buffer.file.document, previous))


def tokens_in_range(
    workspace: Workspace, buffer: Buffer, params: types.SemanticTokensRangeParams
) -> Json:
    return _tokens_between(buffer, *_lines(buffer, params.range))


def _lines(buffer: Buffer, range_: types.Range) -> tuple[int, int]:
    """The first and the last. A range that ends at the start of a line holds none of it."""
    if range_.start.line >= len(buffer.source.lines):
        return buffer.lines.stop, buffer.lines[-1]
    line, _, end_line, end_column = buffer.span(range_)
    return line, end_line - (end_column == 0 and end_line > line)


def _tokens_between(buffer: Buffer, first: int, last: int) -> Json:
    return {"data": buffer.tokens.between(buffer.file.document, first, last, buffer.lines[0])}


def _result(buffer: Buffer, result: Full | Delta) -> Json:
    result_id = buffer.result_prefix + result.result_id
    if isinstance(result, Full):
        return {"resultId": result_id, "data": result.data}
    edits = [
        {"start": e.start, "deleteCount": e.delete_count, "data": e.data} for e in result.edits
    ]
    return {"resultId": result_id, "edits": edits}


def inlay_hints(workspace: Workspace, buffer: Buffer, params: types.InlayHintParams) -> list[Json]:
    if not workspace.settings.has_inlay_hints:
        return []
    return [
        {
            "position": buffer.range(Span(line, column, line, column))["start"],
            "label": label,
            "tooltip": buffer.reword(tooltip),
            "paddingLeft": True,
        }
        for line, column, label, tooltip in capture_hints(
            buffer.file.document, *_lines(buffer, params.range)
        )
    ]


QUERIES = {
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: all_tokens,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL_DELTA: changed_tokens,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE: tokens_in_range,
    types.TEXT_DOCUMENT_INLAY_HINT: inlay_hints,
}
