"""Time an example that is installed with Taichi, at another size, on this machine's processor.

Taichi is an optional peer: `pip install taichi`. Each example runs in a process of its own, as it
is written, except that some of its top-level constants are given other values.
"""

import ast
import json
import os
import statistics
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

ABSENT = "Taichi is not installed, so there is no comparison with it."


def is_installed() -> bool:
    return find_spec("taichi") is not None


def step_seconds(
    example: str, constants: dict[str, object], start: str, step: str, settle: int, steps: int
) -> float:
    """The median time of `step`, once `start` and `settle` steps have run.

    `start` and `step` are statements in the example's own names. `i` counts the steps.
    """
    request = json.dumps([example, constants, start, step, settle, steps])
    quiet = {"TI_SKIP_VERSION_CHECK": "ON", "TI_OFFLINE_CACHE": "0"}  # no network, and no files
    command = [sys.executable, "-m", "benchmarks.taichi_examples", request]
    root = Path(__file__).parent.parent
    output = subprocess.check_output(command, env=os.environ | quiet, cwd=root, text=True)
    return float(output.split()[-1])


def _load(example: str, constants: dict[str, object]) -> dict:
    import taichi

    taichi.gpu = taichi.cpu  # the examples ask for a GPU, and the comparison is on the same cores
    path = Path(taichi.__file__).parent / "examples" / "simulation" / f"{example}.py"
    module, unused = ast.parse(path.read_text()), set(constants)
    for statement in module.body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)]) if name in constants:
                statement.value = ast.parse(repr(constants[name]), mode="eval").body
                unused.discard(name)
    if unused:
        raise KeyError(f"Taichi's {example} has no constant {', '.join(sorted(unused))}")
    names = {"__name__": example}
    exec(compile(module, path, "exec"), names)
    return names


def _measure(example, constants, start, step, settle, steps) -> float:
    names, seconds = _load(example, constants), []
    exec(start, names)
    for names["i"] in range(settle + steps):
        began = time.perf_counter()
        exec(step, names)
        names["ti"].sync()
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds[settle:])


if __name__ == "__main__":
    print(_measure(*json.loads(sys.argv[1])))
