"""The least that can talk to a language server: it blocks, and sends whatever it is given."""

import itertools
import json
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

SERVER = [sys.executable, "-m", "scope_ls", "server"]
DIAGNOSTICS = "textDocument/publishDiagnostics"


def position(line, character):
    return {"line": line, "character": character}


def span(line, character, end_line, end_character):
    return {"start": position(line, character), "end": position(end_line, end_character)}


def frame(**message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


def change_message(uri, version, where, text):
    """`where` is a range, or None for the whole text."""
    change = {"text": text} if where is None else {"range": where, "text": text}
    params = {"textDocument": {"uri": uri, "version": version}, "contentChanges": [change]}
    return frame(method="textDocument/didChange", params=params)


class RawClient:
    def __init__(self, command=SERVER, **popen_options):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, **popen_options)
        self.shown = []
        """The text of each `window/showMessage`."""
        self.asked = []
        """The method of each request from the server."""
        self.published = {}
        """The last diagnostics of each URI."""
        self.configuration = {}
        """What `workspace/configuration` answers, by section."""
        self.versions = {}
        self._ids = itertools.count(1)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for stream in (self.process.stdin, self.process.stdout):
            with suppress(OSError):
                stream.close()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(2)
        self.process.kill()
        self.process.wait()

    @contextmanager
    def within(self, seconds):
        """Kill the server when the time is up, so that no read waits for ever."""
        watchdog = threading.Timer(seconds, self.process.kill)
        watchdog.start()
        try:
            yield self
        finally:
            watchdog.cancel()

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def read(self):
        stream, length = self.process.stdout, None
        while (line := stream.readline()).strip():
            if line.lower().startswith(b"content-length:"):
                length = int(line[15:])
        if length is None:
            raise EOFError("the server has ended")
        message = json.loads(stream.read(length))
        method = message.get("method")
        if method == DIAGNOSTICS:
            self.published[message["params"]["uri"]] = message["params"]
        elif method == "window/showMessage":
            self.shown.append(message["params"]["message"])
        elif method and "id" in message:
            self._answer(message)
        return message

    def _answer(self, request):
        self.asked.append(request["method"])
        result = None
        if request["method"] == "workspace/configuration":
            result = [self.configuration.get(i.get("section")) for i in request["params"]["items"]]
        self.write(frame(id=request["id"], result=result))

    def notify(self, method, params):
        self.write(frame(method=method, params=params))

    def response(self, request_id):
        while "method" in (message := self.read()) or message["id"] != request_id:
            pass
        return message

    def request(self, method, params=None):
        """The whole response."""
        request_id = next(self._ids)
        self.write(frame(id=request_id, method=method, params=params))
        return self.response(request_id)

    def ask(self, method, uri, **params):
        """The result of a request about a document."""
        method = method if method.startswith("scope-ls/") else f"textDocument/{method}"
        response = self.request(method, {"textDocument": {"uri": uri}, **params})
        if "error" in response:
            raise RuntimeError(f"{method}: {response['error']}")
        return response["result"]

    def initialize(self, root=None, capabilities=None, options=None, process=None):
        params = {
            "processId": process,
            "rootUri": root and root.as_uri(),
            "workspaceFolders": root and [{"uri": root.as_uri(), "name": root.name}],
            "capabilities": capabilities or {},
            "initializationOptions": options,
        }
        result = self.request("initialize", params)["result"]
        self.notify("initialized", {})
        return result

    def open(self, uri, text):
        self.versions[uri] = 1
        item = {"uri": uri, "languageId": "python", "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})

    def change(self, uri, where, text):
        self.versions[uri] += 1
        self.write(change_message(uri, self.versions[uri], where, text))

    def close(self, uri):
        del self.versions[uri]
        self.notify("textDocument/didClose", {"textDocument": {"uri": uri}})

    def diagnostics(self, uri):
        """The next that are published for the current version."""
        version = self.versions.get(uri)
        while True:
            message = self.read()
            params = message["params"] if message.get("method") == DIAGNOSTICS else {}
            if params.get("uri") == uri and params.get("version", version) == version:
                return params["diagnostics"]

    def settle(self):
        """Read all that the messages so far have caused."""
        self.request("$/nothing")

    def rules(self, uri):
        """Those of the diagnostics that the document has by now."""
        self.settle()
        return [diagnostic["code"] for diagnostic in self.published[uri]["diagnostics"]]

    def resident_megabytes(self):
        output = subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.process.pid)])
        return int(output) / 1024
