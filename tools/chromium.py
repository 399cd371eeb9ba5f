"""Serve examples/browser on loopback, and drive a headless Chromium, for tests and benchmarks."""

import contextlib
import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

SERVE = Path(__file__).resolve().parents[1] / "examples" / "browser" / "serve.py"
# Left to itself, Chromium calls on its makers' hosts at every start.
OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]


def executable():
    """`MOTES_CHROMIUM` names one that is not on the PATH."""
    names = [os.environ.get("MOTES_CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


def is_installed():
    return bool(executable() and importlib.util.find_spec("playwright"))


@contextlib.contextmanager
def served():
    """The address of the site, started as a user starts it."""
    command = [sys.executable, SERVE, "--port", "0", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            addresses = (re.search(r"http://\S+", line) for line in server.stdout)
            yield next(filter(None, addresses))[0]
        finally:
            server.terminate()


@contextlib.contextmanager
def chromium():
    """A Playwright `Browser`, with a new profile."""
    from playwright.sync_api import sync_playwright

    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # for whom the sandbox cannot start
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=executable(), args=OFFLINE, chromium_sandbox=not is_root
        )
        with contextlib.closing(browser):
            yield browser
