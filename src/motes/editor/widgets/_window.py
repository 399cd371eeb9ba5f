"""The main window: its panels, menus and shortcuts."""

from __future__ import annotations

import functools
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QSplitter, QToolButton

from motes.editor.model import _operations as operations
from motes.editor.model._document import Document
from motes.editor.model._python import as_python
from motes.editor.widgets import _theme as theme
from motes.editor.widgets._export import ExportDialog
from motes.editor.widgets._files import Files
from motes.editor.widgets._gallery import GalleryDialog
from motes.editor.widgets._inspector import Inspector
from motes.editor.widgets._lists import BehaviorPanel, EmitterPanel
from motes.editor.widgets._pictures import IMAGE_SUFFIXES
from motes.editor.widgets._preview_panel import PreviewPanel
from motes.editor.widgets._rows import ValueRow
from motes.editor.widgets._session import Session
from motes.editor.widgets._workspaces import recall_workspace, remember_workspace


class Window(QMainWindow):
    """The editor's main window."""

    def __init__(self, home: Path) -> None:
        super().__init__()
        session = self.session = Session(Document(operations.blank()))
        self.files, self.preview_panel = Files(self, session, home), PreviewPanel(session)
        self.emitters, self.behaviors = EmitterPanel(session), BehaviorPanel(session)
        self.inspector = Inspector(session)
        self._notes: list[str] = []
        self._thumbnails = home / "thumbnails"
        self.commands: dict[str, QAction] = {}
        self._lay_out()
        self._add_menus()
        self.setWindowIcon(theme.icon("motes", theme.ACCENT))
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.files.kinds_problem.connect(self.preview_panel.kinds_error.say)
        session.changed.connect(self._refresh)
        session.closing.connect(self._remember)
        self.files.saved.connect(self._remember)
        session.opened.connect(self._opened)
        counts = QTimer(self, interval=200)
        counts.timeout.connect(lambda: self.emitters.rows.viewport().update())
        counts.start()
        self._refresh()
        self.preview_panel.timer.start()
        self.setFocus()

    def _lay_out(self) -> None:
        lists = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        lists.addWidget(self.emitters)
        lists.addWidget(self.behaviors)
        lists.setMinimumWidth(180)
        self.panels = QSplitter(childrenCollapsible=False, handleWidth=2)
        for panel in (lists, self.preview_panel, self.inspector):
            self.panels.addWidget(panel)
        self.panels.setStretchFactor(1, 1)
        self.setCentralWidget(self.panels)
        self.resize(self.screen().availableSize().boundedTo(QSize(1440, 900)))
        self.panels.setSizes([220, self.width() - 590, 370])
        restorers = {"window": self.restoreGeometry, "panels": self.panels.restoreState}
        for name, restore in restorers.items():
            if isinstance(state := self.files.settings.value(name), QByteArray):
                restore(state)

    def _command(
        self, menu: QMenu, text: str, keys: str, action: Callable[[], object], picture: str = ""
    ) -> QAction:
        """`keys` are separated by spaces. Qt reads Ctrl as Command on macOS."""
        command = self.commands[text.rstrip(".")] = menu.addAction(text)
        command.setShortcuts([QKeySequence(key) for key in keys.split()])
        command.triggered.connect(lambda: action())
        if picture:
            command.setIcon(theme.icon(picture))
            command.setIconVisibleInMenu(False)
        return command

    def _add_menus(self) -> None:
        bar, files, session = self.menuBar(), self.files, self.session
        preview_panel = self.preview_panel
        file, edit, view, play = map(bar.addMenu, ("&File", "&Edit", "&View", "&Play"))
        add, viewport, timeline = self._command, preview_panel.viewport, preview_panel.timeline
        add(file, "New...", "Ctrl+N", self.show_gallery, "gallery")
        add(file, "Open...", "Ctrl+O", files.browse, "open")
        self.recent = theme.lazy_menu(self, self._fill_recent)
        file.addMenu(self.recent).setText("Open recent")
        add(file, "Load kinds...", "", files.browse_kinds)
        file.addSeparator()
        add(file, "Save", "Ctrl+S", files.save, "save")
        add(file, "Save as...", "Ctrl+Shift+S", files.save_as)
        add(file, "Export...", "Ctrl+E", self.show_export, "export")
        file.addSeparator()
        add(file, "Quit", "Ctrl+Q Ctrl+W", self.close)
        add(edit, "Undo", "Ctrl+Z", session.undo, "undo")
        add(edit, "Redo", "Ctrl+Shift+Z Ctrl+Y", session.redo, "redo")
        edit.addSeparator()
        add(edit, "Copy as Python", "Ctrl+Shift+C", self.copy_python, "code")
        add(edit, "Copy the value pointed at", "Ctrl+C", lambda: self._on_row(ValueRow.copy))
        add(edit, "Paste the value pointed at", "Ctrl+V", lambda: self._on_row(ValueRow.paste))
        edit.addSeparator()
        add(edit, "Add emitter", "Ctrl+Shift+N", self.emitters.add)
        add(edit, "Add sub-emitter", "", self.emitters.add_child)
        add(edit, "Bring in emitters...", "Ctrl+I", self.emitters.bring_in)
        add(edit, "Duplicate emitter", "Ctrl+D", self.emitters.duplicate)
        add(edit, "Rename emitter", "F2", self.emitters.rename)
        add(edit, "Delete emitter", "", self.emitters.delete.click)
        edit.addSeparator()
        behaviors = self.behaviors
        add(edit, "Add behaviour...", "B", behaviors.add)
        add(edit, "Mute behaviour", "M", lambda: behaviors.toggle_mute(behaviors.rows.currentRow()))
        edit.addSeparator()
        add(edit, "Y points up", "", self._flip_y).setCheckable(True)
        add(view, "Fit the effect", "F", preview_panel.fit)
        add(view, "Zoom in", "Ctrl++ Ctrl+=", lambda: viewport.zoom_by(1.25))
        add(view, "Zoom out", "Ctrl+-", lambda: viewport.zoom_by(0.8))
        add(view, "Actual size", "Ctrl+0", lambda: setattr(viewport, "zoom", 1))
        view.addSeparator()
        add(view, "Show or hide the handles", "H", preview_panel.handles.click)
        add(view, "Show or hide the grid", "G", preview_panel.grid.click)
        add(view, "Show or hide the filters", "", preview_panel.filters.click)
        add(view, "Game pixels", "P", preview_panel.crisp.click)
        view.addMenu(theme.lazy_menu(self, preview_panel.fill_backgrounds)).setText("Backdrop")
        add(play, "Play or pause", "Space", timeline.toggle)
        add(play, "Back to the start", "Home", timeline.rewind)
        add(play, "One step back", ",", timeline.back.click)
        add(play, "One step on", ".", timeline.forward.click)
        add(play, "Loop", "L", timeline.loop.click)
        play.addMenu(theme.lazy_menu(self, preview_panel.fill_motions)).setText("Test motion")
        self._add_tools()

    def _add_tools(self) -> None:
        tools = theme.across(gap=2)
        for name in ("Undo", "Redo", "New", "Open", "Save", "Copy as Python", "Export"):
            button = QToolButton()
            button.setDefaultAction(self.commands[name])
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            if name not in ("Undo", "Redo"):
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            tools.addWidget(button)
        tools.setContentsMargins(0, 0, 6, 0)
        self._tools = theme.boxed(tools)
        self.menuBar().setCornerWidget(self._tools)

    def _fill_recent(self, menu: QMenu) -> None:
        for path in self.files.recent:
            theme.add_item(menu, path, functools.partial(self.files.open, Path(path)))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def _refresh(self) -> None:
        document = self.session.document
        name = document.path.name if document.path else document.name
        if document.imported and not document.path:
            name += f" (from {document.imported.name})"
        title = name.replace("[*]", "[*][*]")  # which is how Qt escapes its marker
        self.setWindowTitle(f"{title}[*] \N{EM DASH} motes")
        self.setWindowModified(document.modified)
        for verb, label in (("Undo", document.undo_label), ("Redo", document.redo_label)):
            command = self.commands[verb]
            text = f"{verb} {label[:1].lower()}{label[1:60]}" if label else verb
            command.setEnabled(label is not None)
            command.setText(theme.plain_caption(text))
            command.setToolTip(theme.plain_tip(text))
        self.commands["Y points up"].setChecked(document.recipe.y_up)
        if document.notes != self._notes:
            self._show_notes()

    def _show_notes(self) -> None:
        self._notes = self.session.document.notes
        self.preview_panel.notes.say("\n".join(self._notes))

    def _opened(self) -> None:
        self._show_notes()
        recall_workspace(self.files.settings, self.preview_panel)
        self.preview_panel.frame_new_effect()

    def _remember(self) -> None:
        remember_workspace(self.files.settings, self.preview_panel)

    def _on_row(self, action: Callable[[ValueRow], None]) -> None:
        """The parameter under the pointer, as a whole."""
        rows = [row for _, form in self.inspector.forms for row in form.rows.values()]
        rows += [inner for row in rows for inner in row.findChildren(ValueRow) if inner.help]
        if pointed := [row for row in rows if row.isVisible() and row.underMouse()]:
            action(pointed[-1])
        else:
            self.session.told.emit("Point at a value in the inspector first.")

    def _flip_y(self) -> None:
        document = self.session.document
        operations.set_y_up(document, not document.recipe.y_up)

    def copy_python(self) -> None:
        self.setFocus()  # which completes any typing
        QApplication.clipboard().setText(as_python(self.session.document.recipe))
        self.session.told.emit("Copied. Paste it into your game, then call world.play(effect).")

    def show_gallery(self) -> GalleryDialog:
        gallery = GalleryDialog(self, self._thumbnails)
        gallery.chosen.connect(self.files.new)
        gallery.browsed.connect(self.files.browse)
        gallery.open()
        return gallery

    def show_export(self) -> ExportDialog:
        dialog = ExportDialog(
            self, self.session, self.preview_panel.viewport.backdrop.color, self.files.folder
        )
        self.preview_panel.timer.stop()  # so that the export has the processor to itself
        dialog.finished.connect(lambda: self.preview_panel.timer.start())
        dialog.finished.connect(self._remember)
        dialog.open()
        return dialog

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        """An image becomes the background; anything else is opened, and never run."""
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        event.acceptProposedAction()
        if path.suffix.lower() in IMAGE_SUFFIXES:
            self.preview_panel.use_screenshot(path)
        else:  # later, as a question now would hold up the program that it was dragged from
            QTimer.singleShot(0, self, lambda: self.files.open(path))

    def closeEvent(self, event: QCloseEvent) -> None:
        exporting = any(dialog.running for dialog in self.findChildren(ExportDialog))
        if exporting or not self.files.may_discard():
            event.ignore()
            return
        self.files.settings.setValue("window", self.saveGeometry())
        self.files.settings.setValue("panels", self.panels.saveState())
        self._remember()
        self.files.close()
        self.preview_panel.timer.stop()
