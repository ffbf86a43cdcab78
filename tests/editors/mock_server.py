"""Stands in for scope-ls, with answers whose form and timing a test can count on.

It indexes until a file is saved. It declines to rename on the first line, or to the name
`declined`, and refuses the name `taken`. Otherwise it renames `level` in every file of the folder.
"""

import json
import re
import sys
from pathlib import Path
from urllib.parse import unquote, urlparse

DECLINED = "The mock leaves this name to others."
REFUSED = "The mock finds that name taken"

CAPABILITIES = {
    "textDocumentSync": {"openClose": True, "change": 1, "save": True},
    "renameProvider": {"prepareProvider": True},
}


def program(folder):
    """An executable that runs this server."""
    path = folder / "mock-scope-ls"
    path.write_text(f"#!{sys.executable}\n{Path(__file__).read_text()}")
    path.chmod(0o755)
    return str(path)


def send(**message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    sys.stdout.buffer.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
    sys.stdout.buffer.flush()


def path_of(params):
    return Path(unquote(urlparse(params["textDocument"]["uri"]).path))


def ranges_in(path):
    return [
        {
            "start": {"line": number, "character": match.start()},
            "end": {"line": number, "character": match.end()},
        }
        for number, line in enumerate(path.read_text().splitlines())
        for match in re.finditer(r"\blevel\b", line)
    ]


def rename(params):
    name, path, line = params.get("newName"), path_of(params), params["position"]["line"]
    if line == 0 or name == "declined":
        return {"error": {"code": -32803, "message": DECLINED, "data": {"declined": True}}}
    if name == "taken":
        return {"error": {"code": -32803, "message": REFUSED}}
    if name is None:
        return {"result": next(each for each in ranges_in(path) if each["start"]["line"] == line)}
    changes = {
        file.as_uri(): [{"range": each, "newText": name} for each in ranges_in(file)]
        for file in path.parent.glob("*.py")
    }
    return {"result": {"changes": changes}}


def answer(method, params):
    if method == "initialize":
        return {"result": {"capabilities": CAPABILITIES}}
    if method in ("textDocument/prepareRename", "textDocument/rename"):
        return rename(params)
    return {"result": None}


def progress(**value):
    send(method="$/progress", params={"token": "indexing", "value": value})


def serve():
    while header := sys.stdin.buffer.readline():
        sys.stdin.buffer.readline()
        message = json.loads(sys.stdin.buffer.read(int(header.split(b":")[1])))
        method, params = message.get("method"), message.get("params")
        if method and "id" in message:
            send(id=message["id"], **answer(method, params))
        elif method == "initialized":
            progress(kind="begin", title="Indexing")
        elif method == "textDocument/didSave":
            closed = path_of(params).with_name("conf.py")
            found = [{"range": ranges_in(closed)[0], "severity": 1, "message": "found late"}]
            published = {"uri": closed.as_uri(), "diagnostics": found}
            send(method="textDocument/publishDiagnostics", params=published)
            progress(kind="end")
        elif method == "exit":
            return


if __name__ == "__main__":
    serve()
