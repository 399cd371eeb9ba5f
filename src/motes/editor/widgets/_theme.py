"""Colours, icons, and the small standard controls."""

from __future__ import annotations

import functools
import html
from collections.abc import Callable, Iterable

from PySide6.QtCore import QByteArray, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QFontMetrics, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QMenu,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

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
QToolButton::menu-indicator {{ image: none; width: 0; }}
QPushButton {{ background: {RAISED}; border: 1px solid {LINE}; border-radius: 4px;
    padding: 5px 14px; }}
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
QFrame#nested {{ border: none; border-left: 1px solid {LINE}; }}
QFrame#section {{ border: none; border-bottom: 1px solid {WELL}; }}
QFrame#error {{ background: #4a2326; }}
QFrame#notice {{ background: #27374b; }}
"""

_EYE = '<path d="M1.5 8C4 3 12 3 14.5 8 12 13 4 13 1.5 8z"/>'
_ICONS = {
    "play": '<path fill="*" d="M4.5 3v10l8.5-5z"/>',
    "pause": '<path fill="*" d="M4 3h2v10H4zM10 3h2v10h-2z"/>',
    "restart": '<path d="M3.5 3v10"/><path fill="*" d="M12.5 3.5v9L6 8z"/>',
    "back": '<path d="M10 3.5 5.5 8l4.5 4.5"/>',
    "forward": '<path d="M6 3.5 10.5 8 6 12.5"/>',
    "up": '<path d="M3.5 10 8 5.5l4.5 4.5"/>',
    "down": '<path d="M3.5 6 8 10.5 12.5 6"/>',
    "loop": '<path d="M2.5 8V7a2.5 2.5 0 0 1 2.5-2.5h8M11 2l2.5 2.5L11 7M13.5 8.5'
    'V9a2.5 2.5 0 0 1-2.5 2.5H3M5 9l-2.5 2.5L5 14"/>',
    "dice": '<rect x="2" y="2" width="12" height="12" rx="3"/>'
    '<path stroke-width="2" d="M5.3 5.3h.01M8 8h.01M10.7 10.7h.01"/>',
    "add": '<path d="M8 3v10M3 8h10"/>',
    "close": '<path d="M4 4l8 8M12 4l-8 8"/>',
    "delete": '<path d="M2.5 4.5h11M6 4V2.5h4V4M4 5l.7 8.5h6.6L12 5"/>',
    "copy": '<rect x="5.5" y="5.5" width="8" height="8" rx="1.5"/><path d="M2.5 10V4'
    'A1.5 1.5 0 0 1 4 2.5h6"/>',
    "child": '<path d="M4 2.5V8a2 2 0 0 0 2 2h7M10 7l3 3-3 3"/>',
    "shown": f'{_EYE}<circle cx="8" cy="8" r="1.5" fill="*"/>',
    "hidden": f'{_EYE}<path d="M3 14 13 2"/>',
    "solo": '<circle cx="8" cy="8" r="5.5"/><circle cx="8" cy="8" r="1.7" fill="*"/>',
    "fit": '<path d="M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10"/>',
    "grid": '<path d="M5.5 2v12M10.5 2v12M2 5.5h12M2 10.5h12"/>',
    "handles": '<circle cx="8" cy="8" r="3.5"/><path d="M8 1.5v3M8 11.5v3M1.5 8h3M11.5 8h3"/>',
    "image": '<rect x="2" y="3" width="12" height="10" rx="1.5"/><path d="m2.5 11 3.5-3.5 3 3 '
    '2-2 2.5 2.5"/>',
    "gallery": '<path d="M2.5 2.5h4v4h-4zM9.5 2.5h4v4h-4zM2.5 9.5h4v4h-4zM9.5 9.5h4v4h-4z"/>',
    "open": '<path d="M2 3.5h4l1.5 2H14v7.5H2z"/>',
    "save": '<path d="M8 2v8M5 7l3 3 3-3M2.5 11v2.5h11V11"/>',
    "export": '<path d="M8 10V2M5 5l3-3 3 3M2.5 10v3.5h11V10"/>',
    "code": '<path d="M5 4.5 1.5 8 5 11.5M11 4.5 14.5 8 11 11.5M9 3 7 13"/>',
    "undo": '<path d="M5.5 3 2.5 6l3 3M3 6h7a3.5 3.5 0 0 1 0 7H7"/>',
    "redo": '<path d="m10.5 3 3 3-3 3M13 6H6a3.5 3.5 0 0 0 0 7h3"/>',
    "more": '<path stroke-width="2.2" d="M3.5 8h.01M8 8h.01M12.5 8h.01"/>',
    "none": '<circle cx="8" cy="8" r="5"/><path d="m4.5 11.5 7-7"/>',
    "constant": '<path d="M2.5 8h11"/><circle cx="8" cy="8" r="1.5" fill="*"/>',
    "range": '<path d="M2.5 4.5v7M13.5 4.5v7M2.5 8h11"/>',
    "curve": '<path d="M2 13C9 13 7 3 14 3"/>',
    "curves": '<path d="M2 14c7 0 5-6 12-6M2 9c7 0 5-7 12-7"/>',
    "normal": '<path d="M1.5 13C6 13 5.5 3 8 3s2 10 6.5 10"/>',
    "components": '<path d="M3 2.5V13h10.5M1.5 4.5 3 2.5l1.5 2M11.5 11.5l2 1.5-2 1.5"/>',
    "mix": '<circle cx="6" cy="8" r="4"/><circle cx="10" cy="8" r="4"/>',
    "flipbook": '<path d="M2 3.5h12v9H2zM6 3.5v9M10 3.5v9"/>',
    "product": '<path d="M8 3v10M3.7 5.5l8.6 5M3.7 10.5l8.6-5"/>',
    "sum": '<path d="M12 3H4l4.5 5L4 13h8"/>',
    "motes": '<g stroke="none" fill="*"><circle cx="6" cy="10.5" r="4"/>'
    '<circle cx="12.5" cy="6" r="2.2"/><circle cx="7.5" cy="2.8" r="1.4"/></g>',
}
_ICONS |= {"cycle": _ICONS["loop"], "choice": _ICONS["dice"]}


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
            f'stroke-linecap="round" stroke-linejoin="round">{_ICONS[name]}</g></svg>'
        )
        renderer = QSvgRenderer(QByteArray(svg.replace("*", shade).encode()))
        for side in (16, 32):
            pixmap = clear_pixmap(side, side)
            with QPainter(pixmap) as painter:
                renderer.render(painter)
            drawn.addPixmap(pixmap, mode, state)
    return drawn


@functools.cache
def checkers() -> QBrush:
    """What shows through a transparent colour."""
    tile = QPixmap(10, 10)
    tile.fill(QColor("#3a3e48"))
    with QPainter(tile) as painter:
        for corner in (0, 5):
            painter.fillRect(corner, corner, 5, 5, QColor("#5a5f6b"))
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


def distance(a: QPointF, b: QPointF) -> float:
    return abs(complex(a.x() - b.x(), a.y() - b.y()))


def elided(metrics: QFontMetrics, text: str, width: int) -> str:
    return metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)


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
