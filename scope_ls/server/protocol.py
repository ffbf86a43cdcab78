"""pygls's protocol, made synchronous and held to the letter of LSP's rules for messages."""

from collections.abc import Container
from typing import Any

from cattrs import Converter, transform_error
from lsprotocol import converters, types
from pygls import exceptions
from pygls.protocol import JsonRPCProtocol

from scope_ls.project.problems import internal_error
from scope_ls.server.transport import UNREADABLE, Json

SCOPE_TREE = "scope-ls/scopeTree"

_LARGEST_POSITION = 2**31 - 1
_PARAMS: dict[str, Any] = {
    **{method: classes[2] for method, classes in types.METHOD_TO_TYPES.items()},
    SCOPE_TREE: types.DocumentSymbolParams,
    # We read a few capabilities. Building converters for all of them would slow the start, and
    # they refuse values from later versions of LSP.
    types.INITIALIZE: Json,
}
_NOTIFICATIONS = {method for method, classes in types.METHOD_TO_TYPES.items() if not classes[1]}


def make_converter() -> Converter:
    converter = converters.get_converter()
    converter.register_structure_hook(types.Position, _position)
    converter.register_structure_hook(str, _string)
    converter.register_structure_hook(types.CodeActionContext, _action_context)
    return converter


def _position(value: Json, _: type) -> types.Position:
    """Clients say "the end" with any huge number, and an edit that we refuse is lost."""
    return types.Position(
        max(0, min(int(value["line"]), _LARGEST_POSITION)),
        max(0, min(int(value["character"]), _LARGEST_POSITION)),
    )


def _string(value: object, _: type) -> str:
    """By default, `null` would become the text "None"."""
    if not isinstance(value, str):
        raise TypeError
    return value


def _action_context(value: Json, _: type) -> types.CodeActionContext:
    """Its diagnostics come from any server, in any shape, and we have no use for them."""
    return types.CodeActionContext([], value.get("only"), value.get("triggerKind"))


class Protocol(JsonRPCProtocol):
    """Handlers get lsprotocol's types, and answer with plain JSON, which needs no converting."""

    is_initialized = False
    has_exited = False

    @property
    def has_shut_down(self) -> bool:
        return self._shutdown

    def notify(self, method: str, params: Any = None) -> None:
        self._send_data({"jsonrpc": self.VERSION, "method": method, "params": params})

    def get_message_type(self, method: str) -> type[Any] | None:
        return types.METHOD_TO_TYPES[method][0]

    def receive(self, message: object, cancelled: Container[int | str]) -> None:
        if not isinstance(message, dict):
            unreadable = message is UNREADABLE
            fault = exceptions.JsonRpcParseError if unreadable else exceptions.JsonRpcInvalidRequest
            self._refuse(None, fault())
            return
        method, request = message.get("method"), message.get("id")
        request = request if isinstance(request, int | str) else None
        if isinstance(method, str) and "id" not in message:
            self._take_notification(method, message.get("params"))
        elif method is None and ("result" in message or "error" in message):
            # To us, a refusal is an empty answer.
            self._handle_response(request or "", message.get("result"))
        elif request is None or not isinstance(method, str):
            self._refuse(request, exceptions.JsonRpcInvalidRequest())
        elif request in cancelled:
            self._refuse(request, exceptions.JsonRpcRequestCancelled())
        else:
            self._answer(request, method, message.get("params"))

    def _take_notification(self, method: str, params: object) -> None:
        if method == types.EXIT:
            self.has_exited = True
            return
        is_ours = method in _NOTIFICATIONS and method in self.fm.features
        if is_ours and self.is_initialized and not self._shutdown:
            try:
                self._call(method, params)
            except ConnectionError:
                raise
            except Exception as error:
                self._server.report_server_error(error, exceptions.FeatureNotificationError)

    def _answer(self, request: int | str, method: str, params: object) -> None:
        try:
            result = self._result(method, params)
        except exceptions.JsonRpcException as error:
            self._refuse(request, error)
        except ConnectionError:
            raise
        except Exception as error:
            self._server.report_server_error(error, exceptions.FeatureRequestError)
            self._refuse(request, exceptions.JsonRpcInternalError(internal_error(error)))
        else:
            self._send_data({"jsonrpc": self.VERSION, "id": request, "result": result})

    def _result(self, method: str, params: object) -> object:
        if self._shutdown:
            raise exceptions.JsonRpcInvalidRequest("The server has shut down")
        if method == types.INITIALIZE:
            if self.is_initialized:
                raise exceptions.JsonRpcInvalidRequest("The server is already initialized")
            result = self._call(method, params)
            self.is_initialized = True
            return result
        if not self.is_initialized:
            raise exceptions.JsonRpcServerNotInitialized("The server is not yet initialized")
        if method == types.SHUTDOWN:
            self._shutdown = True
            return None
        if method in _NOTIFICATIONS or method not in self.fm.features:
            raise exceptions.JsonRpcMethodNotFound.of(method)
        return self._call(method, params)

    def _call(self, method: str, params: object) -> object:
        try:
            structured = self._converter.structure(
                {} if params is None else params, _PARAMS[method]
            )
        except Exception as error:
            faults = "; ".join(transform_error(error, "params"))
            raise exceptions.JsonRpcInvalidParams(f"Invalid {method}: {faults}") from None
        return self.fm.features[method](structured)

    def _refuse(self, request: int | str | None, error: exceptions.JsonRpcException) -> None:
        reason = {"code": error.code, "message": error.message}
        if error.data is not None:
            reason["data"] = error.data
        self._send_data({"jsonrpc": self.VERSION, "id": request, "error": reason})
