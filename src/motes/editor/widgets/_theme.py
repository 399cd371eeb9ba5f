"""Colours, icons, and the small standard controls."""

from __future__ import annotations

import functools
import html
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QByteArray, QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetrics, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QMenu,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from motes.editor.widgets._icons import ICONS

VOID, WELL, PANEL, RAISED, LINE = "#0e1014", "#15171c", "#1f2229", "#2b2f39", "#363b47"
TEXT, MUTED, FAINT = "#e3e6ec", "#a0a7b5", "#69707f"
ACCENT, SELECTED, FILL, COOL, DANGER = "#ffa640", "#3b3630", "#343c4e", "#62b8ff", "#ff7a7a"

Item = QWidget | QBoxLayout | None
"""A thing to lay out; `None` is a stretch of empty space."""

CONTROL_HEIGHT = 24
SMALLEST = QSize(44, CONTROL_HEIGHT)
"""The size that every control asks for, so that those in a row share it equally."""

_STYLE = f"""
QMainWindow::separator, QSplitter::handle {{ background: {VOID}; }}
QToolTip {{ background: {RAISED}; color: {TEXT}; border: 1px solid {LINE}; padding: 5px; }}
QMenuBar {{ background: {WELL}; padding: 3px; }}
QMenuBar::item {{ padding: 4px 10px; border-radius: 4px; }}
QMenuBar::item:selected {{ background: {RAISED}; }}
QMenu {{ background: {RAISED}; border: 1px solid {LINE}; padding: 4px; }}
QMenu::item {{ padding: 5px 22px 5px 10px; border-radius: 4px; }}
QMenu::item:selected {{ background: {LINE}; }}
QMenu::item:disabled {{ color: {FAINT}; }}
QMenu::icon, QMenu::indicator {{ padding-left: 8px; }}
QMenu::separator {{ height: 1px; background: {LINE}; margin: 4px 6px; }}
QToolButton {{ border: none; border-radius: 4px; padding: 3px; }}
QToolButton:hover, QToolButton:focus {{ background: {LINE}; }}
QToolButton:checked {{ background: {SELECTED}; }}
QToolButton#tile {{ color: {MUTED}; font-size: 10px; padding: 3px 0 0; }}
QToolButton::menu-indicator {{ image: none; width: 0; }}
QPushButton {{ background: {RAISED}; border: 1px solid {LINE}; border-radius: 4px;
    padding: 5px 14px; }}
QPushButton#small {{ padding: 0 10px; }}
QPushButton:hover, QPushButton:focus {{ background: {LINE}; }}
QPushButton:disabled {{ color: {FAINT}; }}
QPushButton:default {{ background: {ACCENT}; border-color: {ACCENT}; color: {VOID}; }}
QLineEdit {{ background: {WELL}; border: 1px solid {WELL}; border-radius: 4px; padding: 0 4px; }}
QLineEdit:hover {{ border-color: {LINE}; }}
QLineEdit:focus {{ border-color: {ACCENT}; }}
QLineEdit#number {{ background: transparent; padding: 0; }}
QLineEdit:disabled {{ color: {FAINT}; }}
QListWidget {{ background: transparent; border: none; outline: none; }}
QListWidget#rows {{ background: {WELL}; border-radius: 6px; padding: 3px; }}
QListWidget::item {{ border-radius: 5px; color: {TEXT}; }}
QListWidget::item:hover {{ background: {RAISED}; }}
QListWidget::item:selected {{ background: {SELECTED}; color: {TEXT}; }}
QTabBar::tab {{ color: {MUTED}; padding: 9px 4px 7px; border-bottom: 2px solid {LINE}; }}
QTabBar#kinds::tab {{ padding: 9px 12px 7px; }}
QTabBar::tab:hover {{ color: {TEXT}; }}
QTabBar::tab:selected {{ color: {TEXT}; border-color: {ACCENT}; }}
QScrollArea {{ border: none; }}
QScrollBar:vertical {{ width: 10px; background: transparent; }}
QScrollBar::handle:vertical {{ background: {LINE}; border-radius: 3px; margin: 2px;
    min-height: 30px; }}
QScrollBar::add-line, QScrollBar::sub-line {{ height: 0; width: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QProgressBar {{ background: {WELL}; border: none; border-radius: 4px; max-height: 8px; }}
QProgressBar::chunk {{ background: {ACCENT}; border-radius: 4px; }}
QLabel#muted {{ color: {MUTED}; }}
QLabel#heading {{ font-weight: 600; }}
QLabel#title {{ font-size: 19px; font-weight: 600; }}
QLabel#problem {{ color: {DANGER}; }}
QLabel#help {{ color: {MUTED}; background: {WELL}; padding: 7px 12px; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QFrame#popup {{ background: {RAISED}; border: 1px solid {LINE}; }}
QFrame#popup QListWidget::item:hover {{ background: none; }}
QFrame#popup QListWidget::item:selected {{ background: #414757; }}
QFrame#nested {{ border: none; border-left: 1px solid {LINE}; }}
QFrame#section {{ border: none; border-bottom: 1px solid {WELL}; }}
QFrame#error {{ background: #4a2326; }}
QFrame#notice {{ background: #27374b; }}
"""


def apply_theme(application: QApplication) -> None:
    application.setStyle("Fusion")
    palette, role = QPalette(QColor(RAISED), QColor(PANEL)), QPalette.ColorRole
    roles = {
        TEXT: (role.Text, role.WindowText, role.ButtonText, role.ToolTipText),
        WELL: (role.Base, role.AlternateBase),
        ACCENT: (role.Highlight, role.Link),
        VOID: (role.HighlightedText,),
        FAINT: (role.PlaceholderText,),
    }
    for color, uses in roles.items():
        for use in uses:
            palette.setColor(use, QColor(color))
    for use in roles[TEXT]:
        palette.setColor(QPalette.ColorGroup.Disabled, use, QColor(FAINT))
    application.setPalette(palette)
    application.setStyleSheet(_STYLE)


@functools.cache
def icon(name: str, color: str = MUTED) -> QIcon:
    """A line drawing that takes the accent colour when checked."""
    drawn = QIcon()
    looks = [
        (color, QIcon.Mode.Normal, QIcon.State.Off),
        (LINE, QIcon.Mode.Disabled, QIcon.State.Off),
    ]
    for shade, mode, state in [*looks, (ACCENT, QIcon.Mode.Normal, QIcon.State.On)]:
        svg = (
            '<svg viewBox="0 0 16 16"><g fill="none" stroke="*" stroke-width="1.4" '
            f'stroke-linecap="round" stroke-linejoin="round">{ICONS[name]}</g></svg>'
        )
        renderer = QSvgRenderer(QByteArray(svg.replace("*", shade).encode()))
        for side in (16, 32):
            pixmap = clear_pixmap(side, side)
            with QPainter(pixmap) as painter:
                renderer.render(painter)
            drawn.addPixmap(pixmap, mode, state)
    return drawn


@functools.cache
def checkers(dark: bool = False) -> QBrush:
    """What shows through a transparent colour."""
    tile = QPixmap(10, 10)
    tile.fill(QColor(WELL if dark else "#3a3e48"))
    with QPainter(tile) as painter:
        for corner in (0, 5):
            painter.fillRect(corner, corner, 5, 5, QColor(PANEL if dark else "#5a5f6b"))
    return QBrush(tile)


def clear_pixmap(width: int, height: int) -> QPixmap:
    pixmap = QPixmap(width, height)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap


def smooth_painter(device: QWidget | QPixmap) -> QPainter:
    painter = QPainter(device)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return painter


def fill_rounded(
    painter: QPainter, box: QRectF, fill: str | QColor | QBrush, radius: float = 4
) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill) if isinstance(fill, str) else fill)
    painter.drawRoundedRect(box, radius, radius)


def _font(pixels: int, bold: bool = False) -> QFont:
    font = QApplication.font()
    font.setPixelSize(pixels)
    font.setBold(bold)
    return font


def use_font(painter: QPainter, pixels: int, bold: bool = False) -> None:
    painter.setFont(_font(pixels, bold))


def metrics(pixels: int) -> QFontMetrics:
    return QFontMetrics(_font(pixels))


def paint_tag(painter: QPainter, box: QRectF, text: str) -> None:
    """A label that floats over a picture."""
    fill_rounded(painter, box, RAISED)
    painter.setPen(QColor(TEXT))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def distance(a: QPointF, b: QPointF) -> float:
    return abs(complex(a.x() - b.x(), a.y() - b.y()))


def elided(metrics: QFontMetrics, text: str, width: int) -> str:
    return metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)


@contextmanager
def busy() -> Iterator[None]:
    """Shows the waiting cursor, for work that the window cannot answer during."""
    QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
    try:
        yield
    finally:
        QApplication.restoreOverrideCursor()


def plain_tip(text: str) -> str:
    """Qt would take a tooltip that looks like markup for markup, so escape it."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def plain_caption(text: str) -> str:
    """For a menu item or a button, where `&` would mark a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", style: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setObjectName(style)
    widget.setWordWrap(wrap)
    return widget


def tool_button(picture: str, tip: str, action: Callable[[], object] | None = None) -> QToolButton:
    button = QToolButton()
    button.setIcon(icon(picture))
    button.setIconSize(QSize(16, 16))
    button.setFixedSize(CONTROL_HEIGHT, CONTROL_HEIGHT)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.setToolTip(plain_tip(tip))
    button.setAccessibleName(tip)
    if action is not None:
        button.clicked.connect(lambda: action())
    return button


def lazy_menu(parent: QWidget, fill: Callable[[QMenu], object]) -> QMenu:
    """A menu that is filled afresh each time that it opens."""
    menu = QMenu(parent)
    menu.setToolTipsVisible(True)

    def refill() -> None:
        menu.clear()
        fill(menu)

    def let_go() -> None:  # the pointer left for the menu without Qt saying so
        parent.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
        parent.update()

    menu.aboutToShow.connect(refill)
    menu.aboutToHide.connect(let_go)
    return menu


def passing_menu(near: QWidget) -> QMenu:
    """A menu to pop up once. It is the window's, as choosing from it may remove `near`."""
    menu = QMenu(near.window())
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


class Popup(QFrame):
    """A small window beside a control, which goes at a click elsewhere."""

    def __init__(self, anchor: QWidget) -> None:
        super().__init__(anchor, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)

    def open_by(self, anchor: QWidget) -> None:
        """Below it, or else above it, and wholly on the screen."""
        self.adjustSize()
        screen = anchor.screen().availableGeometry()
        corner = anchor.mapToGlobal(QPoint(anchor.width() - self.width(), anchor.height() + 2))
        if corner.x() < anchor.window().x():
            corner.setX(anchor.mapToGlobal(QPoint()).x())
        if corner.y() + self.height() > screen.bottom():
            corner -= QPoint(0, self.height() + anchor.height() + 4)
        x = max(min(corner.x(), screen.right() - self.width()), screen.left())
        self.move(x, max(corner.y(), screen.top()))
        self.show()


def menu_button(picture: str, tip: str, fill: Callable[[QMenu], object]) -> QToolButton:
    button = tool_button(picture, tip)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setMenu(lazy_menu(button, fill))
    return button


def add_item(
    menu: QMenu,
    text: str,
    action: Callable[[], object],
    picture: QIcon | None = None,
    tip: str = "",
    current: bool = False,
) -> None:
    item = menu.addAction(picture or QIcon(), plain_caption(text))
    item.setToolTip(plain_tip(tip))
    item.triggered.connect(lambda: action())
    if current:
        font = item.font()
        font.setBold(True)
        item.setFont(font)


def _arranged(layout: QBoxLayout, items: Iterable[Item], gap: int, margin: int) -> QBoxLayout:
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        else:
            layout.addLayout(item)
    return layout


def across(*items: Item, gap: int = 4, margin: int = 0) -> QBoxLayout:
    return _arranged(QHBoxLayout(), items, gap, margin)


def down(*items: Item, gap: int = 4, margin: int = 0) -> QBoxLayout:
    return _arranged(QVBoxLayout(), items, gap, margin)


def boxed(layout: QBoxLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def append(holder: QWidget, widget: QWidget) -> None:
    """Add to a widget's layout, and show at once rather than a frame later."""
    if (layout := holder.layout()) is not None:
        layout.addWidget(widget)
        widget.show()


def dispose(widget: QWidget) -> None:
    """Take a widget away, even from inside one of its own signals."""
    widget.hide()
    if (parent := widget.parentWidget()) is not None and (layout := parent.layout()) is not None:
        layout.removeWidget(widget)
    widget.deleteLater()
