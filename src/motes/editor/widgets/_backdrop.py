"""What lies behind the effect in the preview."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainter, QPainterPath

from motes.editor.model._staging import Backdrop

_CLOUDS = (0.2, 0.26, 1.0), (0.78, 0.16, 0.7), (0.62, 0.52, 1.25), (0.1, 0.78, 0.6)
"""Each one's place, as shares of the picture, and its size."""
_PUFFS = (-1.5, 0.45), (-0.75, 0.8), (0.2, 1.05), (1.1, 0.7), (1.8, 0.4)
"""Along a cloud's flat base: a circle's place and its radius."""

BACKDROPS = {
    "Night": Backdrop(),
    "Day": Backdrop("#85b9f2", has_clouds=True),
    "Black": Backdrop("#000000"),
    "Grey": Backdrop("#5b606b"),
    "White": Backdrop("#ffffff"),
}


def read_screenshot(path: Path) -> QImage:
    image = QImage(str(path))
    if image.isNull():
        raise ValueError(f"{path} cannot be read as an image")
    return image


def paint_day(painter: QPainter, box: QRectF) -> None:
    """Blue sky and white clouds, the two things that pale effects get lost against."""
    sky = QLinearGradient(box.topLeft(), box.bottomLeft())
    sky.setColorAt(0, QColor("#5a9ff0"))
    sky.setColorAt(1, QColor("#bfe0fb"))
    painter.fillRect(box, sky)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for across, down, size in _CLOUDS:
        unit = size * min(box.width(), box.height()) / 11
        base = box.topLeft() + QPointF(across * box.width(), down * box.height())
        cloud = QPainterPath()
        cloud.setFillRule(Qt.FillRule.WindingFill)
        for place, radius in _PUFFS:
            cloud.addEllipse(base + QPointF(place, -radius) * unit, radius * unit, radius * unit)
        cloud.addRect(QRectF(base.x() - 1.5 * unit, base.y() - 0.6 * unit, 3.3 * unit, 0.6 * unit))
        shade = QLinearGradient(base - QPointF(0, unit), base)
        shade.setColorAt(0, QColor("white"))
        shade.setColorAt(1, QColor("#e4eefb"))
        painter.fillPath(cloud, shade)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
