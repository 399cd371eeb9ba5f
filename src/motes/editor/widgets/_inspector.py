"""The selected emitter's parameters, laid out from their declarations."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtWidgets import QFrame, QMenu, QPushButton, QScrollArea, QTabBar, QWidget

from motes.behaviors import Muted, SubEmitter
from motes.editor.model import _catalog as catalog
from motes.editor.model import _operations as operations
from motes.editor.model._relevance import feeders_of, is_muted
from motes.editor.widgets import _theme as theme
from motes.editor.widgets._adding import offer_behaviors, offer_filters
from motes.editor.widgets._controls import Picker, Switch
from motes.editor.widgets._nested import ParamForm
from motes.editor.widgets._rows import ValueRow
from motes.editor.widgets._session import Session
from motes.formats import FILTERS, Recipe
from motes.params import Address, Declared, Frozen, params_of, traits_of
from motes.particles import OWN_PARAMS, Particle, Settings, StandardParticle

TABS = ("Emitter", "Motion", "Look", "Behaviours", "Filters")

_SETTINGS = {
    "Births": "rate burst bursts per_pixel",
    "Place": "position heading path shape emit_from along_normal space",
    "Timing": "delay duration loop limit prewarm autostart",
    "Inheritance": "inherit_velocity inherit_color",
    "Effects": "trail ribbon glow erosion",
    "Drawing": "pivot visible layer order smooth",
}
_DEEPEST_LAYOUT = 24
_IN_LISTS = ("params", "behaviors", "name")
_FILTER_HELP = (
    "Filters act on the whole effect, from the top down, here and in exports. In a game, pass them "
    "on: world.draw(screen, filters=effect.filters)."
)
_IDLE_HELP = (
    "Drag a number to change it, or click it to type. "
    "The button beside it makes it a range or a curve."
)


class Section(NamedTuple):
    """Some parameters of one object, under one heading of a tab."""

    title: str
    address: Address
    cls: type[Declared]
    names: tuple[str, ...]


def _whole(title: str, recipe: Recipe, address: Address) -> Section:
    while recipe[address].cls is Muted:
        address = (*address, "behavior")
    cls = recipe[address].cls
    return Section(title or cls.__name__, address, cls, tuple(params_of(cls)))


def sections_for(tab: str, recipe: Recipe, key: int | None) -> list[Section]:
    """Every parameter is in exactly one section of one tab. A sub-emitter also has its triggers."""
    if tab == "Filters":
        return [_whole("", recipe, (FILTERS, index)) for index in range(len(recipe.filters))]
    if key is None:
        return []
    kind = recipe[key, "params"].cls

    def own(title: str, names: Iterable[str] | None = None) -> Section:
        names = _SETTINGS[title].split() if names is None else names
        return Section(title, (key,), Settings, tuple(names))

    def of_kind(title: str, names: Iterable[str]) -> Section:
        return Section(title, (key, "params"), kind, tuple(names))

    owners = {name: traits_of(param).owner for name, param in params_of(kind).items()}
    looks = [name for name in owners if owners[name] is Particle and name != "lifetime"]
    motion = [name for name in owners if owners[name] is StandardParticle]
    if tab == "Emitter":
        placed = {*_IN_LISTS, *" ".join(_SETTINGS.values()).split()}
        rest = [n for n, p in OWN_PARAMS.items() if n not in placed and p.type is not object]
        sections = [*map(own, ("Births", "Place", "Timing", "Inheritance")), own("Limits", rest)]
        sections[:0] = _triggers(recipe, key)
    elif tab == "Motion":
        added = [name for name in params_of(kind) if name not in ("lifetime", *looks, *motion)]
        sections = [
            of_kind(kind.__name__, added),
            of_kind("Life and motion", ["lifetime", *motion]),
        ]
    elif tab == "Look":
        sections = [of_kind("Sprite", looks), own("Effects"), own("Drawing")]
    else:
        count = len(recipe[key, "behaviors"])
        return [_whole("", recipe, (key, "behaviors", index)) for index in range(count)]
    return [section for section in sections if section.names]


def _triggers(recipe: Recipe, key: int) -> list[Section]:
    """The parents' behaviours that give birth in an emitter."""
    sections = []
    for address in feeders_of(recipe, key):
        if issubclass(recipe[address].cls, SubEmitter):
            muted = " (muted)" if is_muted(recipe, address) else ""
            section = _whole(f"Born from {recipe.title(address[0])}{muted}", recipe, address)
            sections.append(section._replace(names=tuple(n for n in section.names if n != "child")))
    return sections


class Inspector(QWidget):
    """The panel of the selected emitter's parameters."""

    def __init__(self, session: Session, tabs: tuple[str, ...] = TABS) -> None:
        super().__init__()
        self.session = session
        self.forms: list[tuple[Section, ParamForm]] = []
        self._shown: tuple[object, ...] = ()
        self.tabs = QTabBar()
        self.tabs.setDrawBase(False)
        self.tabs.setUsesScrollButtons(False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for name in tabs:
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
        self.tabs.setVisible(len(tabs) > 1)
        self.tabs.currentChanged.connect(self.refresh)
        session.changed.connect(self.refresh)
        session.described.connect(self._describe)
        if "Behaviours" in tabs:
            session.behavior_chosen.connect(self._reveal)
        self.refresh()

    def _describe(self, text: str) -> None:
        self.help.setText(text or _IDLE_HELP)

    def refresh(self) -> None:
        session, tab = self.session, self.tabs.tabText(self.tabs.currentIndex())
        recipe, bar = session.document.recipe, self.scroller.verticalScrollBar()
        sections = sections_for(tab, recipe, session.key)
        shown = session.document, tab, session.key, sections
        scrolled = bar.value() if shown[:2] == self._shown[:2] else 0  # to compare emitters easily
        if is_new := shown != self._shown:
            self._shown = shown
            self._lay_out(tab, sections)
        for section, form in self.forms:
            form.show_node(recipe[section.address])
            if (frame := form.parentWidget()) is not None and frame.isHidden() != form.is_idle:
                frame.setHidden(form.is_idle)
        for _ in range(_DEEPEST_LAYOUT):  # or a new row would be seen squashed, a level a frame
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        if is_new:
            bar.setValue(scrolled)

    def _lay_out(self, tab: str, sections: list[Section]) -> None:
        session, page = self.session, theme.down(gap=0)
        self.forms = []
        session.hold(False)  # a control that goes in mid-drag never sees its release
        if tab == "Motion" and session.emitter is not None:
            page.addWidget(self._kind_chooser(session.emitter))
        for index, section in enumerate(sections):
            commit = functools.partial(self._commit, section.address)
            form = ParamForm(
                section.cls, section.names, commit, functools.partial(ValueRow, session, 0)
            )
            form.show_node(session.document.recipe[section.address])
            self.forms.append((section, form))
            about = catalog.summary(section.cls) if tab in ("Behaviours", "Filters") else ""
            notes = [_note(about)] if about else []
            heading = theme.across(theme.label(section.title, "heading"), None, gap=2)
            for button in self._buttons_for(tab, section, index, len(sections)):
                heading.addWidget(button)
            page.addWidget(_framed(heading, *notes, form))
        if tab == "Filters":
            page.addWidget(_framed(self._adder("Add a filter", offer_filters), _note(_FILTER_HELP)))
        elif session.emitter is None:
            page.addWidget(_framed(_note("Add an emitter to begin.")))
        elif tab == "Behaviours":
            text = "Add a force, a collision or a sub-emitter"
            page.addWidget(_framed(self._adder(text, offer_behaviors)))
        page.addStretch(1)
        if (old := self.scroller.takeWidget()) is not None:
            old.deleteLater()  # it may hold the control whose signal led here
        self.scroller.setWidget(theme.boxed(page))

    def _adder(self, text: str, offer: Callable[[Session, QWidget], None]) -> QWidget:
        self.adder = QPushButton(theme.icon("add"), text)
        self.adder.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.adder.clicked.connect(lambda: offer(self.session, self.adder))
        return self.adder

    def _buttons_for(self, tab: str, section: Section, index: int, count: int) -> list[QWidget]:
        """Beside a heading: a behaviour's mute switch, or what moves and removes a filter."""
        session = self.session

        def edit(operation: Callable[..., None], *arguments: Any) -> Callable[[], object]:
            return lambda: session.attempt(lambda: operation(session.document, *arguments))

        if tab == "Behaviours":
            switch = Switch()
            switch.setChecked(not is_muted(session.document.recipe, section.address))
            switch.setToolTip("Switch it off to mute it. It keeps its values.")
            switch.clicked.connect(edit(operations.toggle_mute, session.key, index))
            return [switch]
        if tab != "Filters":
            return []
        up = theme.tool_button(
            "up", "Apply earlier", edit(operations.move_filter, index, index - 1)
        )
        down = theme.tool_button(
            "down", "Apply later", edit(operations.move_filter, index, index + 1)
        )
        up.setEnabled(index > 0)
        down.setEnabled(index < count - 1)
        return [
            up,
            down,
            theme.tool_button("delete", "Remove", edit(operations.remove_filter, index)),
        ]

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


def _note(text: str) -> QWidget:
    return theme.label(text, "muted", wrap=True)


def _framed(*widgets: Any) -> QFrame:
    frame, layout = QFrame(), theme.down(*widgets, gap=7)
    frame.setObjectName("section")
    layout.setContentsMargins(12, 10, 3, 11)
    frame.setLayout(layout)
    return frame
