"""A real editor: code-server with the built extension, driven in Chromium. Only pip reaches beyond loopback."""

import json
import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
PROGRAMS = CHECKOUT / ".ci/cache/editor/bin"
QUIET = {
    "workbench.startupEditor": "none",
    "security.workspace.trust.startupPrompt": "never",
    "chat.disableAIFeatures": True,
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "git.enabled": False,
    "terminal.integrated.gpuAcceleration": "off",  # so that its text is in the page
}
ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
PATIENCE_SECONDS = 300  # pip may have to download every dependency


def environment():
    path = os.pathsep.join([str(PROGRAMS), os.environ["PATH"]])  # code-server needs the Node.js that came with it
    return os.environ | {"PATH": path, "PYTHON": sys.executable, "EXTENSIONS_GALLERY": "{}"}


@pytest.fixture(scope="session")
def vsix(tmp_path_factory):
    pytest.importorskip("playwright.sync_api", reason="Playwright is not installed; install the test extra")
    for program in ("code-server", "vsce", "node", "chromium"):
        if not shutil.which(program, path=environment()["PATH"]):
            pytest.skip(f"{program} is not installed; run .ci/install-editor")
    file = tmp_path_factory.mktemp("vsix") / "tokendiet.vsix"
    subprocess.run(["node", CHECKOUT / "installers/vscode/build.cjs", file], env=environment(), check=True)
    return file


class Editor:
    def __init__(self, page, url, data):
        self.page, self.url, self.data = page, url, data
        self.status = page.locator('[id="tokendiet.tokendiet.tokendiet.status"]')
        self.storage = data / "User/globalStorage/tokendiet.tokendiet"
        self.configure()

    def configure(self, **settings):
        ours = {f"tokendiet.{key}": value for key, value in settings.items()}
        (self.data / "User/settings.json").write_text(json.dumps(QUIET | ours))

    def open(self, workspace):
        self.page.goto(f"{self.url}?workspace={workspace}")

    def command(self, title, folder=None):
        self.page.keyboard.press("F1")
        for choice in filter(None, (title, folder)):
            self.page.keyboard.type(choice)
            self.page.locator(".quick-input-list .label-name", has_text=choice).first.click()

    def shows(self, text):
        self.status.filter(has_text=re.compile(text)).wait_for()

    def notifies(self, text):
        return self.page.locator(".notification-toast", has_text=text).last

    def screenshot(self, name):
        self.page.screenshot(path=self.data.parent / f"{name}.png", animations="disabled")


@pytest.fixture
def editor(vsix, tmp_path):
    from playwright.sync_api import sync_playwright

    data, log, password = tmp_path / "editor", tmp_path / "code-server.log", secrets.token_hex()
    (data / "User").mkdir(parents=True)
    command = [PROGRAMS / "code-server", "--user-data-dir", data, "--extensions-dir", data / "extensions"]
    subprocess.run([*command, "--install-extension", vsix], env=environment(), check=True)
    command += ["--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check", "--disable-proxy"]
    with log.open("w") as output:
        server = subprocess.Popen(
            command, env=environment() | {"PASSWORD": password}, stdout=output, stderr=output, start_new_session=True
        )
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (url := re.search(r"http://127\.0\.0\.1:\d+/", log.read_text())):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        with sync_playwright() as driver:
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=[ONLY_LOOPBACK])
            page = browser.new_page(viewport={"width": 1400, "height": 900})
            page.set_default_timeout(PATIENCE_SECONDS * 1000)
            page.request.post(f"{url[0]}login", form={"password": password}, max_redirects=0)
            editor = Editor(page, url[0], data)
            yield editor
            editor.screenshot("last")
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()
