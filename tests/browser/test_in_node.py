"""The wasm engine in Pyodide: it gives what the native one gives, and needs only NumPy."""

import json
import re
import subprocess
import sys

import pytest
from browser import scenes
from browser.node import ROOT, in_pyodide, lend
from hosts.needs import need

import motes

# Run there by pytest.
INSIDE = [
    "tests/lowlevel/test_every_operation.py",
    "tests/compiler/test_operations.py",
    "tests/compiler/test_kernels.py",
    "tests/compiler/test_random_behaviors.py",
    "tests/browser/inside/engine.py",  # last, as it leaves memory 2 GiB large
]


def test_particles_and_pixels_are_those_of_the_native_engine():
    wasm = json.loads(in_pyodide("tests/browser/scenes.py"))
    native = scenes.fingerprints()
    assert (wasm.pop("engine"), native.pop("engine")) == ("wasm", "native")
    assert {
        name: (wasm[name], found) for name, found in native.items() if wasm[name] != found
    } == {}
    blank = [name for name, found in native.items() if max(int(f.split()[0]) for f in found) < 20]
    assert not blank


def test_the_compilers_tests_pass_there(tmp_path):
    lend(tmp_path, "pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments")
    options = "-q --tb=short --capture=sys -p no:cacheprovider -p no:faulthandler"
    summary = in_pyodide("-m", "pytest", *options.split(), *INSIDE, folder=tmp_path)
    assert int(re.search(r"^(\d+) passed in", summary, re.MULTILINE)[1]) > 100, summary


def test_micropip_installs_the_wheel_and_needs_nothing_else(tmp_path):
    need("hatchling")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    report = in_pyodide("tests/browser/inside/install.py", wheel, folder=tmp_path)
    assert report.splitlines()[-1] == "site-packages wasm micropip motes numpy"


def test_outside_a_browser_it_says_what_it_needs():
    with pytest.raises(RuntimeError, match=r'Pyodide or pygbag.*not in a browser.*engine="auto"'):
        motes.World(engine="wasm")
