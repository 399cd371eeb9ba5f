"""Tests of other people's libraries skip without them, unless MOTES_REQUIRE_HOSTS=1."""

import importlib.util
import os
import shutil

import pytest


def without(what):
    if os.environ.get("MOTES_REQUIRE_HOSTS") == "1":
        pytest.fail(f"MOTES_REQUIRE_HOSTS is set, but there is no {what}")
    pytest.skip(f"needs {what}")


def need(*modules, programs=()):
    for module in modules:
        if importlib.util.find_spec(module) is None:
            without(module)
    for program in programs:
        if shutil.which(program) is None:
            without(program)
