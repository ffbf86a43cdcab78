"""The floor for a server on pygls: it reparses the edited function, and analyses nothing."""

import ast
import sys
import threading
from contextlib import suppress

from lsprotocol import types
from pygls.io_ import StdoutWriter, run
from pygls.lsp.server import LanguageServer

server = LanguageServer("bare", "1")
lines = []
# pygls's own copy of the text costs more per change than all the rest.
del server.protocol.fm.builtin_features[types.TEXT_DOCUMENT_DID_CHANGE]


def publish(document, diagnostics):
    params = types.PublishDiagnosticsParams(document.uri, diagnostics, document.version)
    server.text_document_publish_diagnostics(params)


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def opened(params):
    lines[:] = params.text_document.text.split("\n")
    publish(params.text_document, [])


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def changed(params):
    (change,) = params.content_changes
    start, end = change.range.start, change.range.end
    line = lines[start.line]
    line = lines[start.line] = line[: start.character] + change.text + line[end.character :]
    first = last = start.line
    while not lines[first].lstrip().startswith("def "):
        first -= 1
    body = lines[first][: lines[first].index("def ")] + " "
    while last < len(lines) and (lines[last].startswith(body) or not lines[last]):
        last += 1
    with suppress(SyntaxError):
        ast.parse("\n".join(lines[first:last]).lstrip())
    publish(params.text_document, [types.Diagnostic(change.range, line)])


server.protocol.set_writer(StdoutWriter(sys.stdout.buffer))
run(threading.Event(), sys.stdin.buffer, server.protocol)
