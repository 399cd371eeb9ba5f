"""In Pyodide: install the wheel that is named, with an index that is empty, and play a preset."""

import sys
from importlib import metadata
from pathlib import Path

import pyodide_js

(installer,) = Path("examples/browser/runtime").glob("micropip-*.whl")
await pyodide_js.loadPackage(str(installer.resolve()))  # noqa: F704

import micropip  # noqa: E402

sys.path = [folder for folder in sys.path if not folder.endswith("/src")]
wheel = Path(sys.argv[1])
await micropip.install(f"emfs:{wheel}", index_urls=[wheel.parent.as_uri()])  # noqa: F704

import motes  # noqa: E402

world = motes.World()
world.play(motes.preset("dust"), at=(20, 20))
world.step(9)
world.draw(canvas := motes.Canvas(40, 40))
assert canvas.to_array().any()
installed = sorted(each.name for each in metadata.distributions())
print(Path(motes.__file__).parents[1].name, world.engine, *installed)
