"""What every host's painter does, and how it is done for pixels in memory."""

from __future__ import annotations

import abc
import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Protocol
from weakref import WeakKeyDictionary

from motes.render._camera import Camera
from motes.render._passes import Pass, View, view_of
from motes.render._pixels import Pixels
from motes.render.geometry._instances import PassRun, concatenate, runs_of
from motes.render.geometry._shapes import Instance
from motes.scene import Scene, parts_of

if TYPE_CHECKING:
    from motes.filters import Filter
    from motes.render.compiled._rasterizer import CompiledRasterizer
    from motes.render.filtering._compiled import CompiledFiltering
    from motes.render.filtering._drawing import Filtering


class Painter(Protocol):
    """What draws one world's scenes on all the targets of one type."""

    def draw(
        self, scene: Scene, target: Any, fraction: float, camera: Camera | None, threads: int | None
    ) -> None:
        """Draw the moment `fraction` of the way from the last step but one to the last."""

    def warm_up(self, scene: Scene, target: Any) -> None:
        """Compile and upload all that drawing the scene will need."""

    def draw_filtered(
        self,
        scene: Scene,
        target: Any,
        fraction: float,
        camera: Camera | None,
        threads: int | None,
        filters: Sequence[Filter],
    ) -> None:
        """As `draw`, through one filter or more."""

    def warm_up_filtered(self, scene: Scene, target: Any, filters: Sequence[Filter]) -> None:
        """As `warm_up`, for `draw_filtered`."""


class PixelPainter(Painter):
    """A painter of targets whose pixels are in memory. A host says how to get at them."""

    snaps = False
    """Whether `paint` is quicker for quads that lie on whole pixels."""

    @abc.abstractmethod
    def height_of(self, target: Any) -> int: ...

    @abc.abstractmethod
    def edit_pixels(self, target: Any, edit: Callable[[Pixels], None]) -> None:
        """Call `edit` on the pixels that may be drawn on, unless there are none."""

    @functools.cached_property
    def rasterizer(self) -> CompiledRasterizer:
        from motes.render.compiled._rasterizer import CompiledRasterizer

        return CompiledRasterizer()

    def draw(
        self, scene: Scene, target: Any, fraction: float, camera: Camera | None, threads: int | None
    ) -> None:
        view = view_of(scene.y_up, self.height_of(target), fraction, camera)
        if scene.compiled:
            self.edit_pixels(target, functools.partial(self.rasterizer.draw, scene, view, threads))
            return
        for part in parts_of(scene):
            if isinstance(part, Scene):
                for instances, drawing in self._passes_in(part, view, self.snaps):
                    self.paint(instances, drawing, target)
            else:
                from motes.render.grids._painter import rasterize_grid

                self.edit_pixels(target, functools.partial(rasterize_grid, part, view))

    def _passes_in(
        self, scene: Scene, view: View, snap: bool = False
    ) -> Iterator[tuple[Instance, Pass]]:
        version, runs = self._runs.get(scene, (-1, []))
        if version != scene.version:
            _, runs = self._runs[scene] = scene.version, runs_of(scene.layers)
        shown = (run for run in runs if not run.is_empty())
        for _, alike in itertools.groupby(shown, lambda run: run.drawing.appearance):
            group = list(alike)
            yield concatenate([run.instances(view, snap) for run in group]), group[0].drawing

    @functools.cached_property
    def _runs(self) -> WeakKeyDictionary[Scene, tuple[int, list[PassRun]]]:
        """For drawing with NumPy: each scene's passes, and its version when they were listed."""
        return WeakKeyDictionary()

    def paint(self, instances: Instance, drawing: Pass, target: Any) -> None:
        """Draw one pass without generated code."""
        from motes.render.reference._rasterizer import rasterize

        self.edit_pixels(target, functools.partial(rasterize, instances, drawing))

    def warm_up(self, scene: Scene, target: Any) -> None:
        if scene.compiled:
            self.edit_pixels(target, lambda pixels: self.rasterizer.warm_up(scene, pixels.format))

    @functools.cached_property
    def filtering(self) -> CompiledFiltering:
        from motes.render.filtering._compiled import CompiledFiltering

        return CompiledFiltering(self.rasterizer)

    def draw_filtered(
        self,
        scene: Scene,
        target: Any,
        fraction: float,
        camera: Camera | None,
        threads: int | None,
        filters: Sequence[Filter],
    ) -> None:
        view = view_of(scene.y_up, self.height_of(target), fraction, camera)
        if scene.compiled:
            filtering: Filtering = self.filtering
        else:
            from motes.render.filtering import _drawing

            filtering = _drawing.Filtering(self._passes_in)
        if (bloom := filtering.lone_bloom(scene, filters)) is None:
            edit = functools.partial(filtering.draw, scene, view, threads, filters)
        else:
            self.draw(scene, target, fraction, camera, threads)
            edit = functools.partial(filtering.add_glow, scene, view, threads, bloom)
        self.edit_pixels(target, edit)

    def warm_up_filtered(self, scene: Scene, target: Any, filters: Sequence[Filter]) -> None:
        if scene.compiled:
            self.edit_pixels(target, functools.partial(self.filtering.warm_up, scene, filters))
