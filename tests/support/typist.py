"""Types a text into a server a character at a time, and deletes it again, asking as it goes."""

from tests.support.raw_client import position, span

_AT_A_POSITION = ["hover", "definition", "references", "documentHighlight"]
_IN_A_RANGE = ["inlayHint", "codeAction", "semanticTokens/range"]
_OF_THE_WHOLE = ["documentSymbol", "scope-ls/scopeTree"]
_RENAME_REFUSED = -32803


def type_and_delete(client, text, chance, compare_every=20):
    """Fails on an error, a position outside the text, or a difference from a fresh opening."""
    typist = Typist(client, chance)
    lengths = [*range(1, len(text) + 1), *reversed(range(len(text)))]
    for step, length in enumerate(lengths):
        typist.make_it(text[:length])
        typist.ask_something()
        if step % compare_every == 0:
            typist.compare_with_fresh()
    client.close(typist.uri)


def _width(text):
    return len(text.encode("utf-16-le")) // 2


def _end_of(text):
    return text.count("\n"), _width(text[text.rfind("\n") + 1 :])


def _positions(answer):
    if isinstance(answer, dict):
        if "character" in answer:
            yield answer["line"], answer["character"]
        answer = list(answer.values())
    if isinstance(answer, list):
        for part in answer:
            yield from _positions(part)


def _token_ends(data):
    line = column = 0
    for index in range(0, len(data), 5):
        down, across, length = data[index : index + 3]
        line, column = line + down, across + (0 if down else column)
        yield line, column + length


class Typist:
    uri = "untitled:typed"

    def __init__(self, client, chance):
        self.client, self.chance, self.text = client, chance, ""
        client.open(self.uri, "")
        self.tokens = client.ask("semanticTokens/full", self.uri)

    def make_it(self, text):
        shared = min(text, self.text, key=len)
        self.client.change(
            self.uri, span(*_end_of(shared), *_end_of(self.text)), text[len(shared) :]
        )
        self.text = text
        self.diagnostics = self.client.diagnostics(self.uri)
        self._check(_positions(self.diagnostics))
        previous = self.tokens["resultId"]
        delta = self.client.ask("semanticTokens/full/delta", self.uri, previousResultId=previous)
        for edit in delta.get("edits", ())[::-1]:
            self.tokens["data"][edit["start"] : edit["start"] + edit["deleteCount"]] = edit["data"]
        self.tokens.update(delta)
        self._check(_token_ends(self.tokens["data"]))

    def ask_something(self):
        methods = [*_AT_A_POSITION, *_IN_A_RANGE, *_OF_THE_WHOLE, "prepareRename", "rename"]
        method = self.chance.choice(methods)
        line, column = _end_of(self.text[: self.chance.randint(0, len(self.text))])
        params = {
            "textDocument": {"uri": self.uri},
            "position": position(line, column),
            "range": span(line, column, line + self.chance.randrange(99), 200),
            "context": {"diagnostics": [], "includeDeclaration": True},
            "newName": "self",
        }
        prefix = "" if method.startswith("scope-ls/") else "textDocument/"
        response = self.client.request(prefix + method, params)
        if "error" in response:
            assert response["error"]["code"] == _RENAME_REFUSED, (response, params, self.text)
        actions = response.get("result") or [] if method == "codeAction" else []
        for changes in (each["edit"]["changes"] for each in actions if "edit" in each):
            for uri in changes.keys() - {self.uri}:
                del changes[uri]  # a fix in the settings
        self._check(_positions(response))

    def compare_with_fresh(self):
        client, fresh = self.client, "untitled:fresh"
        client.open(fresh, self.text)
        diagnostics = repr(client.diagnostics(fresh)).replace(fresh, self.uri)
        assert repr(self.diagnostics) == diagnostics, self.text
        assert self.tokens["data"] == client.ask("semanticTokens/full", fresh)["data"], self.text
        client.close(fresh)
        client.settle()

    def _check(self, positions):
        assert not self.client.shown, (self.client.shown, self.text)
        widths = list(map(_width, self.text.split("\n")))
        for line, column in positions:
            assert 0 <= line < len(widths) and 0 <= column <= widths[line], (
                line,
                column,
                self.text,
            )
