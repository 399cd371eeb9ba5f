"""The workbench for pixels in memory, in machine code."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from motes.engines import address_of
from motes.lowlevel import Function
from motes.render.compiled._lazy_kernel import kernel
from motes.render.filtering._arrays import ArrayStore, ArrayWorkbench
from motes.render.filtering._footprint import Boxes
from motes.render.filtering._kernels import bender, clearer, image_writer, packer, picture_layer
from motes.render.filtering._steps import Step


class CompiledWorkbench(ArrayWorkbench):
    """A workbench that runs each step as one call of a kernel."""

    warming = False
    """Whether it waits for each kernel to be at its fastest."""

    def _clear(self, store: ArrayStore, boxes: Boxes) -> None:
        self._call(clearer, [store.rows.shape[1]], boxes, _planes_of(store))

    def _write(self, step: Step, boxes: Boxes, store: ArrayStore) -> None:
        self._call(image_writer, [step.form, step.channels], boxes, _planes_of(store), step)

    def _lay(self, step: Step, boxes: Boxes) -> None:
        target = _planes_in(self._stored())
        self._call(picture_layer, [step.form, self._target.format], boxes, target, step)

    def _bend(self, step: Step, boxes: Boxes, read: Boxes) -> None:
        before = self._copy_target(read)
        both = *_planes_in(self._stored()), *_planes_in(before)
        self._call(bender, [step.form, self._target.format], boxes, both, step)

    def _call(
        self,
        write: Callable[..., Function],
        structure: Sequence[Any],
        boxes: Boxes,
        planes: tuple[int, ...],
        step: Step | None = None,
    ) -> None:
        code = kernel(write, *structure)
        function = code.compile() if self.warming else code.function()
        if len(boxes):
            numbers = step.numbers if step else ()
            for image in step.images if step else ():
                planes += _planes_of(image.store)
            pack = packer(len(planes) // 3, len(numbers))
            function(pack(address_of(boxes), len(boxes), *self.clip, *planes, *numbers))


def _planes_of(store: ArrayStore) -> tuple[int, ...]:
    return store.address, store.pitch, store.run


def _planes_in(array: Any) -> tuple[int, ...]:
    return array.ctypes.data, array.strides[1], array.strides[0]
