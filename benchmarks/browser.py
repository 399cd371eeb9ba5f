"""The wasm engine in Pyodide against the native one, on one thread. The two take turns."""

import contextlib
import functools
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.browser_scenes import HTML, LIST, REFERENCE, SCENES
from benchmarks.report import verdict

ROOT = Path(__file__).resolve().parents[1]
SERVE = ROOT / "examples" / "browser" / "serve.py"
WORKER = "-m", "benchmarks.browser_scenes"
BOUNDS = {"step": (2.5, 1.5), "draw": (4, 2)}  # times the native time: the target, and the goal
TURNS = 16

Stopwatch = Callable[[str], float]

_LOAD_IN_PAGE = """async sources => {
    const { loadMotes } = await import("./load.js");
    const pyodide = await loadMotes();
    pyodide.FS.mkdir("benchmarks");
    for (const [name, text] of sources) pyodide.FS.writeFile(`benchmarks/${name}`, text);
    window.seconds = pyodide.pyimport("benchmarks.browser_scenes").seconds;
}"""


@contextlib.contextmanager
def _process(*command: object) -> Iterator[Stopwatch]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(list(map(str, command)), cwd=ROOT, **pipes) as worker:

        def seconds(request: str) -> float:
            print(request, file=worker.stdin, flush=True)
            return float(worker.stdout.readline())

        yield seconds


def _best(timings: list[tuple[Stopwatch, str]]) -> dict[tuple[Stopwatch, str], float]:
    """Each one's best turn. In others, a browser's own threads may be taking the processor."""
    turns = [[seconds(request) for seconds, request in timings] for _ in range(TURNS)]
    return dict(zip(timings, map(min, zip(*turns, strict=True)), strict=True))


def _met(bound: float, met: bool) -> str:
    return f"{bound:g}x {'met' if met else 'MISSED'}"


def _compare(wasm: Stopwatch) -> Iterator[str]:
    requests = [f"{part} {name}" for name in SCENES for part in BOUNDS]
    frames = [(wasm, f"frame {name}") for name in (REFERENCE, LIST)]
    with _process(sys.executable, *WORKER) as native:
        best = _best([(each, request) for request in requests for each in (wasm, native)] + frames)
    for name in SCENES:
        figures, verdicts = [], []
        for part, bounds in BOUNDS.items():
            ours = best[wasm, f"{part} {name}"]
            ratio = ours / best[native, f"{part} {name}"]
            figures.append(f"{part} {1000 * ours:.3g} ms, {ratio:.1f}x the native time")
            verdicts.append(", goal ".join(_met(most, ratio <= most) for most in bounds))
        yield f"{name}: {'; '.join(figures)}." + verdict("; ".join(verdicts))
    ours, base = (best[frame] for frame in frames)
    yield (
        f"{REFERENCE}, whole frame: {1000 * ours:.3g} ms, {base / ours:.0f}x as fast as a list of "
        f"objects that sets one pixel for each ({1000 * base:.3g} ms, in Pyodide too)."
    ) + verdict(_met(20, base / ours >= 20))


def in_node() -> Iterator[str]:
    if not (shutil.which("node") and shutil.which("npm")):
        yield "Not measured: Node.js and npm are needed."
        return
    subprocess.run([sys.executable, SERVE, "--no-serve"], check=True)
    version = subprocess.check_output(["node", "--version"], text=True).strip()
    yield f"Measured in Node.js {version}."
    with _process("node", ROOT / "tools" / "in_pyodide.mjs", *WORKER) as wasm:
        yield from _compare(wasm)


def in_chromium() -> Iterator[str]:
    from tools.chromium import chromium, is_installed, served

    if not is_installed():
        yield "Not measured: Chromium and Playwright are needed."
        return
    sources = [(file.name, file.read_text("utf-8")) for file in ROOT.glob("benchmarks/*.py")]
    with served() as address, chromium() as browser:
        yield f"Measured in headless Chromium {browser.version}."
        page = browser.new_page()
        page.goto(f"{address}load.js")  # any file of the site's will do to import from
        page.evaluate(_LOAD_IN_PAGE, sources)
        wasm = functools.partial(page.evaluate, "request => seconds(request)")
        yield from _compare(wasm)
        (copying,) = _best([(wasm, f"draw {HTML}")]).values()
        yield f"Reading an HTML canvas of that size, and putting it back: {1000 * copying:.2g} ms."
