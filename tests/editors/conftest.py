import shutil
from contextlib import ExitStack, closing

import pytest

from tests.editors.code_server import CodeServer, build_extension
from tests.editors.common import SAMPLE
from tests.editors.neovim import ON_RUNTIME_PATH, Neovim
from tests.support import tools

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="session")
def vsix(tmp_path_factory):
    return build_extension(tmp_path_factory.mktemp("build"))


# No wider than a module: Playwright holds the event loop, which the server's tests need.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or pytest.skip("needs chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture(params=[False, True], ids=["alone", "beside-ty"])
def beside(request):
    return request.param


@pytest.fixture
def workspace(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    (folder / "counter.py").write_text(SAMPLE)
    return folder


@pytest.fixture
def start(workspace):
    """Opens the sample in a fresh Neovim."""
    with ExitStack() as stack:

        def start(init=ON_RUNTIME_PATH, version="0.12"):
            nvim = stack.enter_context(closing(Neovim(version, workspace, init, "counter.py")))
            nvim.wait_until_started()
            return nvim

        yield start


@pytest.fixture(params=["0.11", "0.12"])
def version(request):
    return request.param


@pytest.fixture
def vscode(browser, vsix, workspace, tmp_path):
    """Opens the sample in a fresh VS Code, with one bare Python on its PATH."""
    from tests.editors.window import Window  # Needs Playwright, which `browser` has found.

    with ExitStack() as stack:

        def start(*, settings=None, python="3.11", trusted=True):
            interpreter = tools.python(python)
            flags = ["--disable-workspace-trust"] if trusted else []
            server = stack.enter_context(closing(CodeServer(tmp_path, workspace, vsix, *flags)))
            (server.programs / "python3").symlink_to(interpreter)
            server.write_settings("Machine", settings or {})
            page = stack.enter_context(
                closing(browser.new_page(viewport={"width": 1200, "height": 900}))
            )
            return Window(page, server, workspace / "counter.py")

        yield start
