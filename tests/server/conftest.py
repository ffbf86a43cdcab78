from contextlib import ExitStack

import pytest

from tests.support.raw_client import RawClient


@pytest.fixture
def start():
    """Starts servers that have heard nothing yet."""
    with ExitStack() as stack:

        def start(*command, **options):
            client = stack.enter_context(RawClient(*command, **options))
            return stack.enter_context(client.within(120))

        yield start


@pytest.fixture(scope="session")
def _shared_server():
    with RawClient() as client:
        client.initialize()
        yield client


@pytest.fixture
def server(_shared_server):
    """One server for many tests, whose client announced no capabilities."""
    _shared_server.shown.clear()
    with _shared_server.within(60):
        yield _shared_server
        for uri in list(_shared_server.versions):
            _shared_server.close(uri)
        _shared_server.settle()
    assert not [message for message in _shared_server.shown if "internal error" in message]


@pytest.fixture
def uri(tmp_path):
    return (tmp_path / "main.py").as_uri()
