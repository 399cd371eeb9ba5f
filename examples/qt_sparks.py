"""Sparks that follow the mouse, over a Qt widget's own painting."""

from PySide6.QtCore import QElapsedTimer, QTimer
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QApplication, QWidget

import motes


class Sparks(QWidget):
    def __init__(self):
        super().__init__(mouseTracking=True)
        self.setFixedSize(800, 500)
        self.world, self.canvas = motes.World(), motes.Canvas(800, 500)
        self.sparks = self.world.play(motes.preset("sparks"), at=(400, 250))
        # The image shares the canvas's pixels, so it always shows the latest drawing.
        self.image = QImage(self.canvas.buffer, 800, 500, QImage.Format_RGBA8888_Premultiplied)
        self.clock = QElapsedTimer()
        self.clock.start()
        QTimer(self, interval=16, timeout=self.advance).start()

    def advance(self):
        self.world.update(self.clock.restart() / 1000)
        self.canvas.clear()
        self.world.draw(self.canvas)
        self.update()

    def mouseMoveEvent(self, event):
        self.sparks.position = event.position().toTuple()

    def paintEvent(self, event):
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(9, 11, 24))
            # Hide, and then add. In Qt's usual mode, which does both, bright light overflows.
            for mode in QPainter.CompositionMode_DestinationOut, QPainter.CompositionMode_Plus:
                painter.setCompositionMode(mode)
                painter.drawImage(0, 0, self.image)


application = QApplication()
window = Sparks()
window.show()
application.exec()
