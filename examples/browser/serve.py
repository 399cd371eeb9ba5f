"""Play motes in a browser: python examples/browser/serve.py

The first run fetches Pyodide with npm, and NumPy and micropip for it with pip, into `runtime`.
Every run puts the installed motes there too. This folder is then a static site, for any web host.
"""

import argparse
import contextlib
import functools
import http.server
import importlib.util
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import webbrowser
import zipfile
from pathlib import Path

SITE = Path(__file__).resolve().parent
RUNTIME = SITE / "runtime"
PYODIDE, NUMPY, MICROPIP = "314.0.8", "2.6.0rc1", "0.11.1"
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"  # those of that Pyodide
PARTS = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
PARTS += ("python_stdlib.zip",)


def fetch_runtime():
    """Unless these versions are there already."""
    listing, versions = (
        RUNTIME / "runtime.json",
        {"pyodide": PYODIDE, "numpy": NUMPY, "micropip": MICROPIP},
    )
    if listing.exists() and json.loads(listing.read_text())["versions"] == versions:
        return
    if (npm := shutil.which("npm")) is None:
        sys.exit("Pyodide is fetched with npm, which was not found. It comes with Node.js.")
    print(f"Fetching Pyodide {PYODIDE} and NumPy {NUMPY} ...", flush=True)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
        pip += ["--only-binary=:all:", f"--python-version={PYTHON}", f"--platform={PLATFORM}"]
        for command in (
            [npm, "pack", "--loglevel=error", f"pyodide@{PYODIDE}"],
            [*pip, "--no-deps", f"micropip=={MICROPIP}", f"numpy=={NUMPY}"],
        ):
            if subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL).returncode:
                sys.exit(f"Could not fetch {command[-1]}.")
        shutil.rmtree(RUNTIME, ignore_errors=True)
        RUNTIME.mkdir()
        with tarfile.open(folder / f"pyodide-{PYODIDE}.tgz") as package:
            for name in PARTS:
                (RUNTIME / name).write_bytes(package.extractfile(f"package/{name}").read())
        for wheel in folder.glob("*.whl"):
            shutil.copy(wheel, RUNTIME)
    (wheel,) = RUNTIME.glob("numpy-*.whl")
    listing.write_text(json.dumps({"versions": versions, "numpy": wheel.name}))


def pack_motes(archive):
    if (spec := importlib.util.find_spec("motes")) is None:
        sys.exit("motes is not installed for this Python: run `pip install .` in its checkout.")
    package = Path(spec.origin).parent
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as packed:
        for file in sorted(package.rglob("*.py")):
            packed.write(file, file.relative_to(package.parent))


class Files(http.server.SimpleHTTPRequestHandler):
    """The site's files, with the types that browsers insist on."""

    def guess_type(self, path):
        types = {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm"}
        return types.get(Path(path).suffix) or super().guess_type(path)

    def end_headers(self):
        self.send_header("Cache-Control", "no-cache")  # so that a reload shows an edit
        super().end_headers()

    def log_message(self, *arguments):
        pass


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n\n")[2])
    parser.add_argument("--port", type=int, default=8000, help="0 picks a free one")
    parser.add_argument("--no-open", action="store_true", help="do not open a browser")
    parser.add_argument("--no-serve", action="store_true", help="only make the site")
    arguments = parser.parse_args()
    fetch_runtime()
    pack_motes(RUNTIME / "motes.zip")
    if arguments.no_serve:
        return
    try:
        server = http.server.ThreadingHTTPServer(
            ("127.0.0.1", arguments.port), functools.partial(Files, directory=SITE)
        )
    except (OSError, OverflowError) as error:
        sys.exit(f"Cannot serve on port {arguments.port} ({error}); choose another with --port.")
    address = "http://{}:{}/".format(*server.server_address)
    print(f"Serving {address} until Ctrl+C", flush=True)
    if not arguments.no_open:
        webbrowser.open(address)
    with server, contextlib.suppress(KeyboardInterrupt):
        server.serve_forever()


if __name__ == "__main__":
    main()
