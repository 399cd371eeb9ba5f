"""The live picture, with its camera, its backdrop and the handles that can be dragged."""

from __future__ import annotations

import math
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QWidget

from motes.editor.model._fitting import center_and_extent
from motes.editor.model._handles import Handle, Overlay, overlay_of
from motes.editor.model._pixel_art import cell_of, zoomed
from motes.editor.model._quantities import round_up
from motes.editor.model._staging import Backdrop
from motes.editor.widgets import _theme as theme
from motes.editor.widgets._backdrop import paint_day, read_screenshot
from motes.editor.widgets._session import Session
from motes.formats import Recipe
from motes.render import Camera, Canvas, pixels_of
from motes.vector import Vec2

_ZOOMS = 0.02, 32
_REACH = 10  # pixels from a handle within which it is hit


def image_of(words: NDArray[np.int32]) -> QImage:
    """A view of opaque pixels, such as a canvas's."""
    height, width = words.shape
    return QImage(words.data, width, height, QImage.Format.Format_RGBX8888)


class Viewport(QWidget):
    """The live picture. `center` is the point in its middle, in a world whose y points down."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.center, self._zoom = Vec2(0, -60), 1.0
        self._last_read: tuple[Path | None, QImage] = None, QImage()
        self.shows_grid = self.shows_handles = self.shows_filters = True
        self.is_crisp = False
        """Whether the effect is drawn at a game's own resolution, and its pixels enlarged."""
        self.draw_seconds = 0.0
        self._canvas = Canvas(1, 1, "black")
        self._painted: tuple[object, NDArray[np.int32]] = None, pixels_of(self._canvas)
        self._overlay: tuple[object, Overlay] = None, Overlay()
        self._hovered: Handle | None = None
        self._grab: tuple[Handle, Recipe, Vec2, QPointF] | None = None
        self._pointer: QPointF | None = None  # while panning
        self.setMinimumSize(240, 160)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._seen: object = None
        session.ticked.connect(self._update_if_changed)

    # The camera

    @property
    def zoom(self) -> float:
        """Enlarged pixels each take a whole number of the screen's."""
        ratio = self.devicePixelRatioF()
        return round(self._zoom * ratio) / ratio if self._enlarges else self._zoom

    @zoom.setter
    def zoom(self, zoom: float) -> None:
        self._zoom = min(max(zoom, _ZOOMS[0]), _ZOOMS[1])

    @property
    def _enlarges(self) -> bool:
        return self.is_crisp and self._zoom * self.devicePixelRatioF() >= 1

    @property
    def _flip(self) -> tuple[int, int]:
        return 1, -1 if self.session.document.recipe.y_up else 1

    @property
    def _middle(self) -> Vec2:
        return Vec2(self.width() / 2, self.height() / 2)

    def _on_screen(self, point: Vec2) -> QPointF:
        return QPointF(*((point - self.center) * self.zoom + self._middle))

    def place_of(self, point: Vec2) -> QPointF:
        """Where a point of the effect is in this widget."""
        return self._on_screen(point * self._flip)

    def fit(self, largest: float = 1) -> None:
        """Frame the effect. If it cannot run, the preview says why."""
        document = self.session.document
        with suppress(Exception), theme.busy():
            center, size = center_and_extent(document.recipe, document.staging.seed)
            sides = zip(self._middle * 1.7, size, strict=True)
            zoom = min(largest, *(side / max(extent, 1) for side, extent in sides))
            self.center, self.zoom = center, zoom

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        arm = Vec2(about.x(), about.y()) - self._middle if about else Vec2(0, 0)
        before, self.zoom = self.zoom, self._zoom * factor
        self.center += arm / before - arm / self.zoom

    @property
    def backdrop(self) -> Backdrop:
        return self.session.document.staging.backdrop

    def use_backdrop(self, backdrop: Backdrop) -> None:
        """Raises ValueError if its screenshot cannot be read."""
        if backdrop.screenshot is not None:
            self._last_read = backdrop.screenshot, read_screenshot(backdrop.screenshot)
        self.session.document.restage("Change backdrop", backdrop=backdrop)

    @property
    def _screenshot(self) -> QImage:
        """Empty if its file has gone since it was chosen."""
        if (path := self.backdrop.screenshot) and path != self._last_read[0]:
            self._last_read = path, QImage(str(path))
        return self._last_read[1]

    @property
    def reach(self) -> float:
        """How far the effect can move from the middle, and still be well in view."""
        return round(min(self._middle) * 0.55 / self.zoom)

    # The pointer

    @property
    def overlay(self) -> Overlay:
        session = self.session
        if not self.shows_handles or session.preview.motion.kind == "pointer":
            return Overlay()
        state = session.document.recipe, session.key, self.zoom
        if self._overlay[0] != state:
            self._overlay, self._hovered = (state, overlay_of(*state)), None
        return self._overlay[1]

    def _handle_at(self, event: QMouseEvent) -> Handle | None:
        """The nearest; of several in one place, the last. Shift reaches under the emitters."""
        under = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        handles = [h for h in self.overlay.handles if not under or h.role != "emitter"]
        gaps = [(theme.distance(self.place_of(h.point), event.position()), h) for h in handles]
        gap, handle = min(reversed(gaps), key=lambda pair: pair[0], default=(math.inf, None))
        return handle if gap <= _REACH else None

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.0015 ** event.angleDelta().y(), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._grab is not None:
            return
        left = event.button() == Qt.MouseButton.LeftButton
        if left and (handle := self._handle_at(event)) is not None:
            self.session.select(handle.address[0])
            self._grab = handle, self.session.document.recipe, handle.point, event.position()
            self.session.hold(True)
        else:
            self._pointer = event.position()
            self.setCursor(Qt.CursorShape.ClosedHandCursor)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        arm = (Vec2(event.position().x(), event.position().y()) - self._middle) / self.zoom
        self.session.preview.pointer = (self.center + arm) * self._flip
        if self._grab is not None:
            handle, recipe, start, pressed = self._grab
            moved = (event.position() - pressed) / self.zoom
            point, document = start + Vec2(moved.x(), moved.y()) * self._flip, self.session.document
            label = f"Drag {handle.label}"
            self.session.attempt(lambda: document.commit(handle.dragged(recipe, point), label))
        elif self._pointer is not None:
            moved, self._pointer = (event.position() - self._pointer) / self.zoom, event.position()
            backdrop = self.backdrop
            if backdrop.screenshot and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                if not self.session.document.is_held:
                    self.session.hold(True)
                backdrop = backdrop._replace(center=backdrop.center + Vec2(moved.x(), moved.y()))
                self.session.document.restage("Move backdrop", backdrop=backdrop)
            else:
                self.center -= (moved.x(), moved.y())
        else:
            self._hovered, shapes = self._handle_at(event), Qt.CursorShape
            self.setCursor(shapes.SizeAllCursor if self._hovered else shapes.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.session.document.is_held:
            self.session.hold(False)
        self._grab = self._pointer = None
        self.mouseMoveEvent(event)

    # Painting

    def _update_if_changed(self) -> None:
        """A paused editor should leave the processor alone."""
        preview = self.session.preview
        switches = self.shows_grid, self.shows_filters, self.is_crisp, self.overlay, self._hovered
        state = preview, preview.revision, preview.error, self.center, self.zoom, self.backdrop
        if self._seen != (seen := (state, switches)):
            self._seen = seen
            self.update()

    def _view(self) -> tuple[tuple[int, int], Camera, QRectF]:
        """The size of the canvas, its camera, and where in this widget it goes."""
        ratio, corner = (
            self.devicePixelRatioF(),
            self.center * self._flip - self._middle / self.zoom,
        )
        if not self._enlarges:
            size = math.ceil(self.width() * ratio), math.ceil(self.height() * ratio)
            return size, Camera(corner, self.zoom * ratio), QRectF(QPointF(), QSizeF(*size) / ratio)
        # On whole cells, so that panning moves the picture and does not redraw it differently.
        cell = cell_of(self.session.document.recipe) or 1
        corner = Vec2(*(math.floor(axis / cell) * cell for axis in corner))
        across, down = (
            (math.ceil(2 * half / self.zoom / cell) + 1) * cell for half in self._middle
        )
        box = QRectF(self.place_of(corner), self.place_of(corner + Vec2(across, down))).normalized()
        box.moveTopLeft(QPointF((box.topLeft() * ratio).toPoint()) / ratio)
        return (across, down), Camera(corner), box

    def _paint_backdrop(self, size: tuple[int, int], box: QRectF) -> NDArray[np.int32]:
        """Particles are drawn straight onto this, so that every blend mode is true."""
        backdrop, image = self.backdrop, QImage(*size, QImage.Format.Format_RGBX8888)
        image.fill(QColor(backdrop.color))
        with QPainter(image) as painter:
            painter.scale(size[0] / box.width(), size[1] / box.height())
            painter.translate(-box.topLeft())
            if backdrop.screenshot is not None and not self._screenshot.isNull():
                sides = Vec2(self._screenshot.width(), self._screenshot.height())
                corner = self._on_screen(Vec2(*map(round, backdrop.center - sides / 2)))
                smoothly = self.zoom < 2 and not self._enlarges
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smoothly)
                painter.drawImage(QRectF(corner, QSizeF(*sides * self.zoom)), self._screenshot)
            elif backdrop.has_clouds:
                paint_day(painter, box)
            elif self.shows_grid and (self.zoom <= 1 or not self._enlarges):
                self._paint_grid(painter)
        return np.frombuffer(image.constBits(), np.int32).reshape(size[::-1]).copy()

    def _paint_grid(self, painter: QPainter) -> None:
        every, ink = (
            round_up(40 / self.zoom),
            0 if QColor(self.backdrop.color).lightness() > 128 else 255,
        )
        low, high = (self.center + self._middle / self.zoom * side for side in (-1, 1))
        for axis in (0, 1):
            for line in range(math.ceil(low[axis] / every), math.floor(high[axis] / every) + 1):
                painter.setPen(QColor(ink, ink, ink, 8 if line else 22))
                at = self._on_screen(Vec2(line * every, line * every))
                across = QLineF(0, at.y(), self.width(), at.y())
                painter.drawLine(across if axis else QLineF(at.x(), 0, at.x(), self.height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        preview, (size, camera, box) = self.session.preview, self._view()
        if self._canvas.size != size:
            self._canvas = Canvas(*size, "black")
        behind = self.backdrop, self._screenshot.cacheKey(), self.shows_grid
        state = size, box, self.center, self.zoom, behind
        if has_moved := self._painted[0] != state:
            self._painted = state, self._paint_backdrop(size, box)
        if has_moved or not preview.is_stale:
            np.copyto(pixels_of(self._canvas), self._painted[1])
            filters = zoomed(preview.filters, camera.zoom) if self.shows_filters else ()
            began = time.perf_counter()
            preview.draw(self._canvas, camera, filters)
            self.draw_seconds = time.perf_counter() - began
        with QPainter(self) as painter:
            painter.drawImage(box, image_of(pixels_of(self._canvas)))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_overlay(painter)

    def _paint_overlay(self, painter: QPainter) -> None:
        overlay, faint = self.overlay, QColor(theme.COOL)
        faint.setAlpha(210)
        for outline in overlay.outlines:
            points = [self.place_of(point) for point in outline]
            for pen in (QPen(QColor(0, 0, 0, 70), 2.6), QPen(faint, 1)):  # to show on any colour
                painter.setPen(pen)
                painter.drawPolyline(points)
        for handle in overlay.handles:
            self._paint_handle(painter, handle)
        if (hovered := self._hovered) is not None:
            box = QRectF(0, 0, self.fontMetrics().horizontalAdvance(hovered.label) + 14, 22)
            box.moveTopLeft(self.place_of(hovered.point) + QPointF(12, 12))
            theme.paint_tag(painter, box, hovered.label)

    def _paint_handle(self, painter: QPainter, handle: Handle) -> None:
        at, selected = self.place_of(handle.point), handle.address[0] == self.session.key
        resting = theme.COOL if selected else theme.FAINT
        color = QColor("white" if handle is self._hovered else resting)
        painter.setPen(QPen(QColor(theme.VOID), 1))
        painter.setBrush(color)
        if handle.role == "size":
            painter.drawRect(QRectF(at.x() - 3.5, at.y() - 3.5, 7, 7))
        elif handle.role == "place":
            painter.drawEllipse(at, 4.5, 4.5)
        elif handle.role == "turn":
            painter.drawEllipse(at, 3, 3)
            painter.setPen(QPen(color, 1, Qt.PenStyle.DotLine))
            painter.drawLine(self.place_of(handle.axes.origin), at)
        else:
            painter.setBrush(QColor(0, 0, 0, 40))
            for pen in (QPen(QColor(0, 0, 0, 150), 3.4), QPen(color, 1.6)):
                painter.setPen(pen)
                painter.drawEllipse(at, *(7, 7) if selected else (4, 4))
