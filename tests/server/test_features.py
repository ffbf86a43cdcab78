"""Each feature, end to end, as Neovim's capabilities ask for it."""

import asyncio
import itertools

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.workspace import TextDocument

from tests.support.raw_client import SERVER

pytestmark = pytest.mark.asyncio(loop_scope="module")

COUNTER = """\
total = 0
def counter(start):
    count = start
    def bump(step):
        nonlocal count
        count += step
        return len(total)
    return bump
"""
MISPLACED = "total = 0\ndef bump():\n    nonlocal total\n    total += 1\n"

_numbers = itertools.count()


@pytest_lsp.fixture(scope="module", config=pytest_lsp.ClientServerConfig(server_command=SERVER))
async def client(lsp_client: pytest_lsp.LanguageClient):
    capabilities = pytest_lsp.client_capabilities("neovim@v0.11.0")
    result = await lsp_client.initialize_session(types.InitializeParams(capabilities))
    lsp_client.offered = result.capabilities
    yield
    await lsp_client.shutdown_session()


def published(client):
    notification = client.protocol.wait_for_notification_async("textDocument/publishDiagnostics")
    return asyncio.wait_for(notification, 60)


async def opened(client, text):
    uri, waiting = f"untitled:Untitled-{next(_numbers)}", published(client)
    item = types.TextDocumentItem(uri, "python", 1, text)
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    await waiting
    return types.TextDocumentIdentifier(uri)


async def edit(client, document, where, text):
    waiting = published(client)
    version = types.VersionedTextDocumentIdentifier(2, document.uri)
    change = types.TextDocumentContentChangePartial(where, text)
    client.text_document_did_change(types.DidChangeTextDocumentParams(version, [change]))
    return await waiting


def span(line, character, end_line, end_character):
    return types.Range(types.Position(line, character), types.Position(end_line, end_character))


def applied(text, workspace_edit, document):
    copy = TextDocument(document.uri, text)
    edits = workspace_edit.changes[document.uri]
    for each in sorted(edits, key=lambda each: each.range.start, reverse=True):
        copy.apply_change(types.TextDocumentContentChangePartial(each.range, each.new_text))
    return copy.source


def kinds(client, text, data):
    legend, lines = client.offered.semantic_tokens_provider.legend, text.splitlines()
    line, column, found = 0, 0, []
    for index in range(0, len(data), 5):
        down, across, length, _, bits = data[index : index + 5]
        line, column = line + down, across + (0 if down else column)
        (kind,) = [name for bit, name in enumerate(legend.token_modifiers[:5]) if bits >> bit & 1]
        found.append(f"{lines[line][column : column + length]}:{kind}")
    return " ".join(found)


async def test_diagnostics_are_pushed_and_never_offered_for_pulling(client):
    document = await opened(client, MISPLACED)
    (diagnostic,) = client.diagnostics[document.uri]
    assert (diagnostic.source, diagnostic.code) == ("scope-ls", "nonlocal-without-binding")
    assert diagnostic.message == "no binding for nonlocal 'total' found"
    assert diagnostic.severity == types.DiagnosticSeverity.Error
    assert diagnostic.range.start == types.Position(2, 4)
    assert diagnostic.related_information[0].location == types.Location(
        document.uri, span(0, 0, 0, 5)
    )
    assert client.offered.diagnostic_provider is None


async def test_diagnostics_follow_a_change_with_its_version(client):
    document = await opened(client, MISPLACED)
    result = await edit(client, document, span(2, 4, 2, 12), "global")
    assert (result.uri, result.version, list(result.diagnostics)) == (document.uri, 2, [])


async def test_closing_clears_the_diagnostics(client):
    document = await opened(client, MISPLACED)
    waiting = published(client)
    client.text_document_did_close(types.DidCloseTextDocumentParams(document))
    assert not (await waiting).diagnostics


async def test_hover(client):
    document = await opened(client, COUNTER)
    hover = await client.text_document_hover_async(
        types.HoverParams(document, types.Position(5, 9))
    )
    assert hover.contents.kind == types.MarkupKind.Markdown
    assert {"`count`", "free"} <= set(hover.contents.value.splitlines()[0].split())
    assert hover.range == span(5, 8, 5, 13)


async def test_tokens_in_full_and_by_range(client):
    document = await opened(client, COUNTER)
    full = await client.text_document_semantic_tokens_full_async(
        types.SemanticTokensParams(document)
    )
    assert kinds(client, COUNTER, full.data) == (
        "total:global counter:global start:local count:cell start:local bump:local step:local "
        "count:free count:free step:local len:builtin total:global bump:local"
    )
    part = await client.text_document_semantic_tokens_range_async(
        types.SemanticTokensRangeParams(document, span(5, 0, 7, 0))
    )
    assert kinds(client, COUNTER, part.data) == "count:free step:local len:builtin total:global"


async def test_a_delta_turns_the_old_tokens_into_the_new(client):
    document = await opened(client, COUNTER)
    params = types.SemanticTokensParams(document)
    old = await client.text_document_semantic_tokens_full_async(params)
    await edit(client, document, span(4, 8, 4, 22), "count = 0\n        print(step)")
    delta = await client.text_document_semantic_tokens_full_delta_async(
        types.SemanticTokensDeltaParams(document, old.result_id)
    )
    data = list(old.data)
    for each in reversed(delta.edits):
        data[each.start : each.start + each.delete_count] = each.data
    assert data == list((await client.text_document_semantic_tokens_full_async(params)).data)
    assert data != list(old.data)


async def test_navigation_follows_the_variable(client):
    document, at = await opened(client, COUNTER), types.Position(5, 9)
    found = await client.text_document_definition_async(types.DefinitionParams(document, at))
    assert found[0] == types.Location(document.uri, span(2, 4, 2, 9))
    found = await client.text_document_references_async(
        types.ReferenceParams(types.ReferenceContext(True), document, at)
    )
    assert [location.range.start.line for location in found] == [2, 4, 5]
    found = await client.text_document_document_highlight_async(
        types.DocumentHighlightParams(document, types.Position(2, 13))
    )
    assert [(each.range.start.line, each.kind) for each in found] == [
        (1, types.DocumentHighlightKind.Write),
        (2, types.DocumentHighlightKind.Read),
    ]


async def test_rename(client):
    document, at = await opened(client, COUNTER), types.Position(5, 9)
    assert client.offered.rename_provider.prepare_provider
    place = await client.text_document_prepare_rename_async(types.PrepareRenameParams(document, at))
    assert place == span(5, 8, 5, 13)
    edits = await client.text_document_rename_async(types.RenameParams(document, at, "n"))
    assert applied(COUNTER, edits, document) == COUNTER.replace(" count ", " n ").replace(
        " count\n", " n\n"
    )
    with pytest.raises(JsonRpcException, match=r"'total'.*line 7"):
        await client.text_document_rename_async(types.RenameParams(document, at, "total"))


async def test_inlay_hints(client):
    document = await opened(client, COUNTER)
    hints = await client.text_document_inlay_hint_async(
        types.InlayHintParams(document, span(0, 0, 99, 0))
    )
    assert [(hint.position, hint.label) for hint in hints] == [
        (types.Position(3, 19), "captures count")
    ]


async def test_document_symbols(client):
    document = await opened(client, COUNTER)
    total, counter = await client.text_document_document_symbol_async(
        types.DocumentSymbolParams(document)
    )
    assert (total.name, total.kind) == ("total", types.SymbolKind.Variable)
    assert (counter.range, counter.selection_range) == (span(1, 0, 7, 15), span(1, 4, 1, 11))
    assert [child.name for child in counter.children] == ["bump"]


async def test_scope_tree(client):
    document = await opened(client, COUNTER)
    params = {"textDocument": {"uri": document.uri}}
    (counter,) = (await client.protocol.send_request_async("scope-ls/scopeTree", params)).children
    assert (counter.name, counter.type) == ("counter", "function")
    assert ("count", "cell") in [(symbol.name, symbol.kind) for symbol in counter.symbols]


async def test_the_best_quick_fix_comes_first_and_fixes_the_program(client):
    document = await opened(client, MISPLACED)
    actions = await client.text_document_code_action_async(
        types.CodeActionParams(document, span(2, 0, 2, 0), types.CodeActionContext([]))
    )
    assert [action.is_preferred for action in actions] == [True] + [False] * (len(actions) - 1)
    assert actions[0].diagnostics[0].code == "nonlocal-without-binding"
    assert applied(MISPLACED, actions[0].edit, document) == MISPLACED.replace("nonlocal", "global")


async def test_a_guess_is_offered_but_not_preferred_and_trying_it_changes_nothing(client):
    text = "text = ''\r\ndef f():\r\n    text = text.strip()\r\n    return text\r\n"
    document = await opened(client, text)
    params = types.CodeActionParams(document, span(2, 11, 2, 11), types.CodeActionContext([]))
    actions = await client.text_document_code_action_async(params)
    assert [(action.title.split()[0], action.is_preferred) for action in actions] == [
        (word, False) for word in ("Add", "Initialise", "Rename", "Silence")
    ]
    assert await client.text_document_code_action_async(params) == actions


@pytest.mark.parametrize(
    ("where", "only"), [(span(0, 0, 0, 3), None), (span(2, 6, 2, 6), ["source.organizeImports"])]
)
async def test_no_quick_fix_for_another_line_or_kind(client, where, only):
    document = await opened(client, MISPLACED)
    params = types.CodeActionParams(document, where, types.CodeActionContext([], only))
    assert not await client.text_document_code_action_async(params)
