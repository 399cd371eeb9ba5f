"""The selected emitter's parameters, laid out from their declarations."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from typing import Any, NamedTuple

from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtWidgets import QFrame, QMenu, QScrollArea, QTabBar, QWidget

from motes.editor.model import _catalog as catalog
from motes.editor.model import _operations as operations
from motes.editor.widgets import _theme as theme
from motes.editor.widgets._controls import Picker
from motes.editor.widgets._nested import ParamForm
from motes.editor.widgets._rows import ValueRow
from motes.editor.widgets._session import Session
from motes.params import BUILT_IN_GROUPS, Address, Declared, Frozen, params_of, traits_of
from motes.particles import OWN_PARAMS, Behavior, Particle, Settings, StandardParticle

TABS = ("Emitter", "Motion", "Look", "Behaviours")

_SETTINGS = {
    "Births": "rate burst bursts per_pixel",
    "Place": "position heading shape emit_from along_normal space",
    "Timing": "delay duration loop limit prewarm autostart",
    "Inheritance": "inherit_velocity inherit_color",
    "Effects": "trail glow",
    "Drawing": "visible layer order smooth",
}
_DEEPEST_LAYOUT = 24
_IN_LISTS = ("params", "behaviors", "name")
_IDLE_HELP = (
    "Drag a number to change it, or click it to type. "
    "The button beside it makes it a range or a curve."
)


class Section(NamedTuple):
    """Some parameters of one object, under one heading of a tab."""

    title: str
    within: Address  # relative to the emitter
    cls: type[Declared]
    names: tuple[str, ...]


def sections_for(tab: str, emitter: Frozen) -> list[Section]:
    """Every parameter is in exactly one section of one tab."""
    kind = emitter["params"].cls

    def own(title: str, names: Iterable[str] | None = None) -> Section:
        return Section(title, (), Settings, tuple(names or _SETTINGS[title].split()))

    def of_kind(title: str, names: Iterable[str]) -> Section:
        return Section(title, ("params",), kind, tuple(names))

    owners = {name: traits_of(param).owner for name, param in params_of(kind).items()}
    looks = [name for name in owners if owners[name] is Particle and name != "lifetime"]
    motion = [name for name in owners if owners[name] is StandardParticle]
    if tab == "Emitter":
        placed = {*_IN_LISTS, *" ".join(_SETTINGS.values()).split()}
        rest = [n for n, p in OWN_PARAMS.items() if n not in placed and p.type is not object]
        sections = [*map(own, ("Births", "Place", "Timing", "Inheritance")), own("Limits", rest)]
    elif tab == "Motion":
        added = [name for name in params_of(kind) if name not in ("lifetime", *looks, *motion)]
        sections = [
            of_kind(kind.__name__, added),
            of_kind("Life and motion", ["lifetime", *motion]),
        ]
    elif tab == "Look":
        sections = [of_kind("Sprite", looks), own("Effects"), own("Drawing")]
    else:
        return [
            Section(node.cls.__name__, ("behaviors", index), node.cls, tuple(params_of(node.cls)))
            for index, node in enumerate(emitter["behaviors"])
        ]
    return [section for section in sections if section.names]


def fill_behaviors(session: Session, menu: QMenu) -> None:
    """Every behaviour that can be added to the selected emitter."""

    def add(key: int, cls: type[Declared]) -> None:
        if session.attempt(lambda: operations.add_behavior(session.document, key, cls)):
            session.behavior_chosen.emit(len(session.document.recipe[key, "behaviors"]) - 1)

    if session.key is None:
        return
    groups: dict[str, list[type[Declared]]] = {}  # the user's own are in the one with no name
    for cls in catalog.classes_for(Behavior, session.document.kinds):
        groups.setdefault(BUILT_IN_GROUPS.get(cls, ""), []).append(cls)
    for group in sorted(groups, key=lambda group: (bool(group), -len(groups[group]))):
        menu.addSeparator()
        for cls in groups[group]:
            action = functools.partial(add, session.key, cls)
            theme.add_item(menu, cls.__name__, action, tip=catalog.summary(cls))


class Inspector(QWidget):
    """The panel of the selected emitter's parameters."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.forms: list[tuple[Section, ParamForm]] = []
        self._shown: object = None
        self.tabs = QTabBar()
        self.tabs.setDrawBase(False)
        self.tabs.setUsesScrollButtons(False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for name in TABS:
            self.tabs.addTab(name)
        self.scroller = QScrollArea()
        self.scroller.setWidgetResizable(True)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.help = theme.label(_IDLE_HELP, "help", wrap=True)
        self.help.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.help.setFixedHeight(self.fontMetrics().lineSpacing() * 3 + 16)
        self.setLayout(theme.down(self.tabs, self.scroller, self.help, gap=0))
        self.setMinimumWidth(350)
        self.tabs.currentChanged.connect(self.refresh)
        session.changed.connect(self.refresh)
        session.described.connect(lambda text: self.help.setText(text or _IDLE_HELP))
        session.behavior_chosen.connect(self._reveal)
        self.refresh()

    def refresh(self) -> None:
        session, tab = self.session, TABS[self.tabs.currentIndex()]
        sections = [] if session.emitter is None else sections_for(tab, session.emitter)
        if (shown := (session.document, session.key, tab, sections)) != self._shown:
            self._shown = shown
            self._lay_out(tab, sections)
        for section, form in self.forms:
            form.show_node(session.document.recipe[(session.key, *section.within)])
        for _ in range(_DEEPEST_LAYOUT):  # or a new row would be seen squashed, a level a frame
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def _lay_out(self, tab: str, sections: list[Section]) -> None:
        session, page = self.session, theme.down(gap=0)
        self.forms = []
        session.hold(False)  # a control that goes in mid-drag never sees its release
        if tab == "Motion" and session.emitter is not None:
            page.addWidget(self._kind_chooser(session.emitter))
        for section in sections:
            commit = functools.partial(self._commit, (session.key, *section.within))
            form = ParamForm(
                section.cls, section.names, commit, functools.partial(ValueRow, session, 0)
            )
            form.show_node(session.document.recipe[(session.key, *section.within)])
            self.forms.append((section, form))
            about = catalog.summary(section.cls) if tab == "Behaviours" else ""
            notes = [theme.label(about, "muted", wrap=True)] if about else []
            page.addWidget(_framed(theme.label(section.title, "heading"), *notes, form))
        if session.emitter is None:
            page.addWidget(_framed(theme.label("Add an emitter to begin.", "muted")))
        elif tab == "Behaviours":
            adder = Picker(functools.partial(fill_behaviors, session))
            adder.setIcon(theme.icon("add"))
            adder.show_text("Add a force, a collision or a sub-emitter")
            page.addWidget(_framed(adder))
        page.addStretch(1)
        if (old := self.scroller.takeWidget()) is not None:
            old.deleteLater()  # it may hold the control whose signal led here
        self.scroller.setWidget(theme.boxed(page))

    def _kind_chooser(self, emitter: Frozen) -> QWidget:
        session, key, kind = self.session, self.session.key, emitter["params"].cls

        def choose(cls: type[Declared]) -> None:
            if key is not None and cls is not kind:
                session.attempt(lambda: operations.change_kind(session.document, key, cls))

        def fill(menu: QMenu) -> None:
            for cls in catalog.classes_for(Particle, session.document.kinds):
                action, tip = functools.partial(choose, cls), catalog.summary(cls)
                theme.add_item(menu, cls.__name__, action, tip=tip, current=cls is kind)

        self.kind, title = Picker(fill), theme.label("Kind", "heading")
        self.kind.show_text(kind.__name__)
        title.setFixedWidth(108)
        line = theme.across(title, self.kind)
        line.setContentsMargins(0, 0, theme.CONTROL_HEIGHT + 4, 0)
        return _framed(theme.boxed(line))

    def _commit(self, address: Address, node: Frozen, name: str) -> None:
        operations.set_parameter(self.session.document, address, name, node[name])

    def _reveal(self, index: int) -> None:
        self.tabs.setCurrentIndex(TABS.index("Behaviours"))
        if (frame := self.forms[index][1].parentWidget()) is not None:
            self.scroller.verticalScrollBar().setValue(frame.y())


def _framed(*widgets: Any) -> QFrame:
    frame, layout = QFrame(), theme.down(*widgets, gap=7)
    frame.setObjectName("section")
    layout.setContentsMargins(12, 10, 3, 11)
    frame.setLayout(layout)
    return frame
