"""The shape of a document: its definitions and its scopes. A cell gets its own part of each."""

from collections.abc import Iterator

from lsprotocol import types

from scope_ls.ide import outline
from scope_ls.server.files import Buffer
from scope_ls.server.protocol import SCOPE_TREE
from scope_ls.server.transport import Json
from scope_ls.server.workspace import Workspace
from scope_ls.syntax.source import Span

_SYMBOL_KINDS = {
    "class": types.SymbolKind.Class.value,
    "function": types.SymbolKind.Function.value,
    "method": types.SymbolKind.Method.value,
    "variable": types.SymbolKind.Variable.value,
    "type-alias": types.SymbolKind.Variable.value,
}


def document_symbols(workspace: Workspace, buffer: Buffer, params: object) -> list[Json]:
    lines = buffer.lines
    symbols = [s for s in outline.document_symbols(buffer.file.document) if s.span.line in lines]
    hierarchy = "textDocument", "documentSymbol", "hierarchicalDocumentSymbolSupport"
    if workspace.connection.supports(*hierarchy):
        return [_nested(buffer, symbol) for symbol in symbols]
    return list(_flat(buffer, symbols, {}))


def _nested(buffer: Buffer, symbol: outline.Symbol) -> Json:
    return {
        "name": symbol.name,
        "kind": _SYMBOL_KINDS[symbol.category],
        "range": buffer.range(symbol.span),
        "selectionRange": buffer.range(symbol.name_span),
        "children": [_nested(buffer, child) for child in symbol.children],
    }


def _flat(buffer: Buffer, symbols: list[outline.Symbol], container: Json) -> Iterator[Json]:
    for symbol in symbols:
        kind, location = _SYMBOL_KINDS[symbol.category], buffer.file.location(symbol.span)
        yield {"name": symbol.name, "kind": kind, "location": location, **container}
        yield from _flat(buffer, symbol.children, {"containerName": symbol.name})


def scope_tree(workspace: Workspace, buffer: Buffer, params: object) -> Json:
    root, lines = outline.scope_tree(buffer.file.document), buffer.lines
    if buffer.cell:
        root = root._replace(
            span=Span(lines[0], 0, lines.stop, 0),
            name_span=Span(lines[0], 0, lines[0], 0),
            symbols=[symbol for symbol in root.symbols if symbol.span.line in lines],
            children=[child for child in root.children if child.span.line in lines],
        )
    return _scope(buffer, root)


def _scope(buffer: Buffer, node: outline.ScopeNode) -> Json:
    return {
        "name": node.name,
        "type": node.type,
        "range": buffer.range(node.span),
        "selectionRange": buffer.range(node.name_span),
        "symbols": [
            {"name": name, "kind": kind, "range": buffer.range(span)}
            for name, kind, span in node.symbols
        ],
        "children": [_scope(buffer, child) for child in node.children],
    }


QUERIES = {types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: document_symbols, SCOPE_TREE: scope_tree}
