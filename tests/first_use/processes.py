"""Run code in a fresh process that compiles in the background, as a game's does."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

COUNTING = """
from motes.compiler import _tracer
from motes.lowlevel import _jit
from first_use.waiting import wait_for_background
compiled, traced = [], []
def counted(calls, function):
    return lambda *arguments: calls.append(arguments) or function(*arguments)
_jit.object_code = counted(compiled, _jit.object_code)
_tracer.run_body = counted(traced, _tracer.run_body)
"""


def run(code, cache="0", **variables):
    paths = [variables.pop("source", ""), str(Path(__file__).parents[1]), os.getenv("PYTHONPATH")]
    variables |= {"MOTES_BACKGROUND": "1", "MOTES_CACHE": str(cache)}
    variables["PYTHONPATH"] = os.pathsep.join(map(str, filter(None, paths)))
    command = [sys.executable, "-c", COUNTING + textwrap.dedent(code)]
    result = subprocess.run(
        command, env=os.environ | variables, capture_output=True, text=True, timeout=200
    )
    assert result.returncode == 0, result.stderr
    return result
