"""The checks that are too slow for the tests: clean installs, frozen games, other platforms.

Each makes its own environments outside the checkout, with uv, and downloads what they need.
`wine` and `arm` run on Linux x86-64, and get their Python from conda-forge with micromamba.
"""

from __future__ import annotations

import argparse
import functools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageSequence

ROOT = Path(__file__).resolve().parents[1]
UV = (sys.executable, "-m", "uv")
EXTRAS = ("pygame", "gl", "video", "editor")
TEST_TOOLS = ("hypothesis", "pyglet>=2.1,<3", "pytest", "scipy")
SMALL = ("--exclude-module", "llvmlite")
BARE_SKETCH = "from motes import Sketch\nprint(Sketch().screenshot().get_size())"
NO_HOST = """
import importlib.util, motes
motes.export(motes.preset("sparks"), "sparks.gif", seconds=0.5, size=(100, 100))
print(importlib.util.find_spec("pygame"))
"""
PRESET_HASHES = """
import json, platform, sys, motes
from presets.scenes import run, start
from presets.test_pixels import pictures
names = motes.presets()
print(json.dumps({
    "platform": f"{sys.platform} {platform.machine()} {motes.World().engine}",
    "fingerprints": {name: run(*start(motes.preset(name))) for name in names},
    "pixels": {name: pictures(name) for name in names},
}))
"""
# Later ones ask WMI for the platform's name, which Wine 8 cannot answer.
FOREIGN_PYTHON = "3.11"
FILE_TESTS = ("test_busy_files.py", "test_comments.py", "test_origins.py", "test_watch.py")


class CheckError(Exception):
    pass


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise CheckError(complaint)


def run(*command: str | Path, folder: Path, silent: bool = False, **more: str) -> str:
    """What it printed. `silent` makes anything on standard error a failure.

    `more` are environment variables.
    """
    variables = {name: text for name, text in os.environ.items() if name != "PYTHONPATH"}
    variables |= {"PYGAME_HIDE_SUPPORT_PROMPT": "1", "MOTES_CACHE": "0", **more}
    require(shutil.which(command[0]), f"{command[0]} is not installed")
    done = subprocess.run(
        command,
        cwd=folder,
        env=variables,
        input="",  # a pipe, as Python under Wine cannot start on some other streams
        capture_output=True,
        text=True,
        errors="replace",
    )
    require(
        done.returncode == 0 and not (silent and done.stderr),
        f"{' '.join(map(str, command))} gave {done.returncode}\n{done.stdout}{done.stderr}",
    )
    return done.stdout.strip()


def require_animation(path: Path) -> None:
    with Image.open(path) as image:
        frames = {frame.convert("RGB").tobytes() for frame in ImageSequence.Iterator(image)}
    require(len(frames) > 2, f"nothing moves in {path}")


def megabytes(path: Path) -> int:
    files = [each for each in [path, *path.rglob("*")] if each.is_file() and not each.is_symlink()]
    return round(sum(file.stat().st_size for file in files) / 1e6)


class Place:
    """An empty folder with a new environment in it."""

    def __init__(self, scratch: Path, python: str) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=scratch))
        self._scratch = scratch
        self._programs = self.folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
        run(*UV, "venv", "--python", python, "venv", folder=self.folder)

    def wheel(self, *extras: str) -> str:
        wheel = built_wheel(self._scratch)
        return f"{wheel}[{','.join(extras)}]" if extras else str(wheel)

    def pip(self, *arguments: str | Path) -> str:
        return run(*UV, "pip", *arguments, "--python", "venv", folder=self.folder)

    def run(self, program: str, *arguments: str | Path, silent: bool = False) -> str:
        return run(self._programs / program, *arguments, folder=self.folder, silent=silent)

    def render_fireworks(self) -> None:
        self.run("motes", "render", "fireworks", "-o", "fireworks.gif", silent=True)
        require_animation(self.folder / "fireworks.gif")

    def record_demos(self) -> None:
        names = [line.split()[0] for line in self.run("motes", "demo").splitlines()]
        require("dodge" in names, f"the demos are {names}")
        for name in names:
            options = ["--seconds", "1", "--fps", "10", "--input", "0.1 click 200 100"]
            self.run("motes", "demo", name, "--record", f"{name}.gif", *options, silent=True)
            require_animation(self.folder / f"{name}.gif")

    def run_tests(self, *areas: str, **variables: str) -> str:
        """The checkout's tests, on the installed package. Returns pytest's summary."""
        paths = [ROOT / "tests" / area for area in areas] or [ROOT / "tests"]
        command = self._programs / "pytest", "-q", "--tb=short", "-p", "no:cacheprovider", *paths
        output = run(*command, folder=self.folder, silent=False, **variables)
        return output.splitlines()[-1]

    def install_foreign(self, conda_platform: str, wheel_platform: str) -> None:
        """Put another platform's Python in the folder `python`, and its packages in `packages`."""
        create = ["create", "--yes", "--prefix", self.folder / "python", "--channel", "conda-forge"]
        python = ["--platform", conda_platform, f"python={FOREIGN_PYTHON}"]
        run("micromamba", *create, *python, folder=self.folder)
        target = [f"--python-platform={wheel_platform}", f"--python-version={FOREIGN_PYTHON}"]
        # The newest Typer brings in pydantic, which needs a DLL that Wine 8 lacks.
        packages = self.wheel(), "typer<0.20", "hypothesis", "pygame-ce", "pytest"
        self.pip("install", "--target=packages", "--only-binary=:all:", *target, *packages)

    def freeze(self, script: str, name: str, *flags: str) -> Path:
        self.run("pyinstaller", script, "--name", name, *flags)
        return self.folder / "dist" / name


@functools.cache
def built_wheel(scratch: Path) -> Path:
    """Made from the source distribution, so that this is checked too."""
    run(*UV, "build", ROOT, "--out-dir", "dist", folder=scratch)
    return next(scratch.glob("dist/*.whl"))


def wheel(place: Place) -> str:
    """The README's command needs no extra, and the demos need only pygame."""
    place.pip("install", place.wheel())
    place.render_fireworks()
    require("passed" in place.run("python", "-m", "motes", "doctor"), "the self-test failed")
    place.pip("install", place.wheel("pygame"))
    place.record_demos()
    return f"the wheel is {built_wheel(place.folder.parent).stat().st_size / 1e3:.0f} kB"


def git(place: Place) -> str:
    """The same with pip, from a git URL of the last commit."""
    place.pip("install", "pip")
    place.run("python", "-m", "pip", "install", f"motes[pygame] @ git+{ROOT.as_uri()}")
    place.render_fireworks()
    place.record_demos()
    return place.run("motes", "--version")


def arcade(place: Place) -> str:
    """Installing motes changes none of the versions that arcade 3.3 chose."""
    place.pip("install", "arcade==3.3.*")
    before = set(place.pip("freeze").splitlines())
    place.pip("install", place.wheel())
    place.pip("check")
    changed = before - set(place.pip("freeze").splitlines())
    require(before and not changed, f"installing motes replaced {changed}")
    place.render_fireworks()
    return ", ".join(sorted(before))


def hosts(place: Place) -> str:
    """The window tests and the examples pass on the newest pyglet and arcade, even pre-releases."""
    newest = ("pyglet>=3.0.dev1", "arcade>=4.0.0.dev1")
    place.pip("install", place.wheel("pygame", "gl"), *newest, "hypothesis", "pytest", "scipy")
    summary = place.run_tests("gl", MOTES_REQUIRE_GL="1")
    installed = place.pip("freeze").split()
    return ", ".join(
        [*(each for each in installed if each.startswith(("arcade", "pyglet"))), summary]
    )


def pygame(place: Place) -> str:
    """The original pygame serves as well as pygame-ce, in the manual too."""
    place.pip("install", place.wheel(), "pygame", *TEST_TOOLS)
    place.record_demos()
    return place.run_tests("docs", "images", "render", "sketch")


def lowest(place: Place) -> str:
    """The tests pass with the oldest version of each dependency that pyproject.toml allows."""
    options = ["--resolution=lowest-direct", "--only-binary=:all:", "--output-file=lowest.txt"]
    place.pip("compile", ROOT / "pyproject.toml", *[f"--extra={each}" for each in EXTRAS], *options)
    place.pip("install", "--constraints=lowest.txt", place.wheel(*EXTRAS), *TEST_TOOLS, "pytest-qt")
    return place.run_tests()


def latest(place: Place) -> str:
    """The tests pass with the newest version of each, which arcade's pins keep out of `dev`."""
    place.pip("install", "--only-binary=:all:", place.wheel(*EXTRAS), *TEST_TOOLS, "pytest-qt")
    return place.run_tests()


def frozen(place: Place) -> str:
    """A frozen game, full or small, runs from another folder as it does unfrozen."""
    place.pip("install", place.wheel(*EXTRAS), "pyglet", "pyinstaller")
    shutil.copy(ROOT / "src" / "motes" / "demos" / "dodge.py", place.folder)
    shutil.copy(ROOT / "tools" / "frozen_game.py", place.folder)
    (place.folder / "bare.py").write_text(BARE_SKETCH, "utf-8")
    (place.folder / "hostless.py").write_text(NO_HOST, "utf-8")
    state = json.loads(place.run("python", "frozen_game.py"))["state"]
    sizes = []
    for name, engine, flags in (("full", "native", ()), ("small", "numpy", SMALL)):
        build = place.freeze("frozen_game.py", name, *flags)
        archive = Path(shutil.make_archive(str(build), "zip", build))
        sizes.append(f"{name} {megabytes(build)} MB ({megabytes(archive)} MB zipped)")
        report = json.loads(run_elsewhere(build))
        expected = {"state": state, "engine": engine, "missing": [], "unused": []}
        require(report == expected, f"the {name} build gave\n{report}\nand not\n{expected}")
        require_animation(place.folder / "élsewhere" / "dodge.gif")
    bare = run_elsewhere(place.freeze("bare.py", "bare", *SMALL))
    require(bare == "(640, 360)", f"a sketch that does not import pygame gave {bare}")
    hostless = run_elsewhere(place.freeze("hostless.py", "hostless", *SMALL))
    require(hostless == "None", "pygame is in the build of a program that does not use it")
    return ", ".join(sizes)


def run_elsewhere(build: Path) -> str:
    """Move a build away from where it was made, and run it from an empty folder."""
    home = build.parents[1]
    moved = build.rename(home / f"moved {build.name}")
    shutil.rmtree(home / "élsewhere", ignore_errors=True)
    (home / "élsewhere").mkdir()
    return run(moved / build.name, folder=home / "élsewhere", silent=True)


def wine(place: Place) -> str:
    """On Windows, by Wine: the presets give the recorded particles and pixels; files are safe."""
    place.install_foreign("win-64", "x86_64-pc-windows-msvc")
    variables = {
        "WINEPREFIX": str(place.folder / "wine"),
        "WINEDEBUG": "-all",
        # NumPy needs more of the C library than Wine's own has, and a crash must not wait.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe=d",
        "PYTHONPATH": f"Z:{place.folder / 'packages'};Z:{ROOT / 'tests'}",
    }
    python = functools.partial(run, "wine", "python/python.exe", folder=place.folder, **variables)
    same = require_recorded_presets(python("-c", PRESET_HASHES), "win32 AMD64 native")
    tests = [f"Z:{ROOT / 'tests' / 'formats' / name}" for name in FILE_TESTS]
    output = python("-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider", *tests)
    return f"{same}; {output.splitlines()[-1]}"


def arm(place: Place) -> str:
    """On 64-bit Arm Linux, by qemu: the presets give the recorded particles and pixels."""
    place.install_foreign("linux-aarch64", "aarch64-manylinux_2_28")
    libraries = Path("/usr/aarch64-linux-gnu")
    require(libraries.is_dir(), "libc6-arm64-cross is not installed")
    python = "qemu-aarch64-static", "-L", libraries, f"python/bin/python{FOREIGN_PYTHON}"
    path = f"{place.folder / 'packages'}:{ROOT / 'tests'}"
    report = run(*python, "-c", PRESET_HASHES, folder=place.folder, PYTHONPATH=path)
    return require_recorded_presets(report, "linux aarch64 native")


def require_recorded_presets(report: str, platform: str) -> str:
    """The tests hold Linux x86-64 to the same records."""
    found = json.loads(report)
    require(found["platform"] == platform, f"it ran on {found['platform']}, not {platform}")
    for kind in ("fingerprints", "pixels"):
        recorded = json.loads((ROOT / "tests" / "presets" / f"{kind}.json").read_bytes())
        differing = [name for name in recorded if found[kind].get(name) != recorded[name]]
        require(not differing, f"the {kind} of {', '.join(differing)} are not as recorded")
    return f"{len(recorded)} presets are the same on {platform}"


CHECKS: dict[str, Callable[[Place], str]] = {
    check.__name__: check
    for check in (wheel, git, arcade, hosts, pygame, frozen, wine, arm, lowest, latest)
}


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name:<8}{check.__doc__}" for name, check in CHECKS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("checks", nargs="*", help="all of them by default")
    parser.add_argument("--python", default=sys.executable, help="for the new environments")
    options = parser.parse_args()
    if unknown := set(options.checks) - set(CHECKS):
        parser.error(f"there is no check {min(unknown)!r}; choose from {', '.join(CHECKS)}")
    failures = 0
    with tempfile.TemporaryDirectory(prefix="motes-release-") as scratch:
        for name in options.checks or CHECKS:
            try:
                outcome = f"passed: {CHECKS[name](Place(Path(scratch), options.python))}"
            except CheckError as error:
                outcome, failures = f"FAILED: {error}", failures + 1
            print(f"{name} {outcome}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
