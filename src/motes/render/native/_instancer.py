"""Write a whole scene's quads and segments into one buffer, for a renderer that has a GPU."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from motes._scene import Scene
from motes.compiler._jit import Machine
from motes.compiler._rows import COUNT, address_of
from motes.render._passes import Pass, View
from motes.render._quads import Quad
from motes.render._ribbons import Segment
from motes.render.native._ir import I32, I64, POINTER, VOID, Function
from motes.render.native._memory import BAND, CHUNK, PASS, instance_arrays, new_workspace
from motes.render.native._plans import Planner, Recipe, kernel, recipe_for, run


def recorder(machine: Machine, fields: tuple[str, ...]) -> str:
    """A painter that appends instances to the buffer whose end is the band's `pixels`."""
    code = Function(machine, "kernel", VOID, POINTER, POINTER, I64, POINTER)
    band, drawing, count, _ = code.arguments
    instances = instance_arrays(band, fields)
    with code.loop(0, count) as index, code.when(instances.get("width", index) != 0):
        (end,) = BAND.read(band, "pixels")
        for position, name in enumerate(fields):
            end.at(position, I32).store(instances.get(name, index))
        BAND.write(band, pixels=end.at(len(fields), I32))
        PASS.write(drawing, recorded=PASS.read(drawing, "recorded")[0] + 1)
    return code.text()


def _recording_recipe(drawing: Pass, layout: dict[str, int]) -> Recipe:
    record = kernel(recorder, (Segment if drawing.ribbons else Quad)._fields)
    return recipe_for(drawing, layout, {"walk": record, "sample": record}, {})


class Instancer:
    """The native counterpart of `instances_of`, for all the passes of a scene in one call."""

    def __init__(self) -> None:
        self._planner = Planner(_recording_recipe)
        self._workspace = new_workspace()
        self._buffer = np.empty(1, np.int32)

    def warm_up(self, scene: Scene) -> None:
        self._planner.plan(scene).compile()

    def collect(self, scene: Scene, view: View) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The instances as raw words, good until the next call, and how many each pass has.

        Passes come in the order of `passes_of`, layer after layer. An instance is the fields of a
        `Quad` or a `Segment` in order: int32 if in `INTEGER_FIELDS`, and otherwise float32.
        """
        plan = self._planner.plan(scene)
        passes = np.frombuffer(plan.records, np.int32).reshape(-1, PASS.size // 4)
        slot, per_chunk, recorded = (
            passes[:, PASS.offset(name) // 4] for name in ("slot", "rows_per_chunk", "recorded")
        )
        fields = np.where(per_chunk == CHUNK, len(Quad._fields), len(Segment._fields))
        most = int(scene.jobs.words[slot, COUNT] @ (CHUNK // per_chunk * fields))
        if most > len(self._buffer):
            self._buffer = np.empty(most + most // 4, np.int32)
        recorded[:] = 0
        BAND.pack_into(
            *(self._workspace.data, 0, scene.jobs.address, plan.address, address_of(self._buffer)),
            *(0, plan.count, 0, 0, 0, 0, 0, 0, *view),
        )
        run(address_of(self._workspace))
        return self._buffer[: recorded @ fields], recorded.copy()
