"""The game's own things, which a world refers to and a saved game cannot hold."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from motes._built_ins import built_in_classes
from motes._spelling import brief, suggest
from motes.compiler import warn
from motes.params import BUILT_IN_GROUPS, Declared
from motes.saves._document import JsonObject
from motes.simulation import Emitter

_MOST_NAMED = 8


class GameThings:
    """The classes and objects of the game, while one world is written or read.

    A saved game only names them. For a copy within one process, they are `shared` by number.
    """

    def __init__(
        self,
        kinds: Iterable[type] = (),
        objects: Mapping[str, Any] | None = None,
        share: bool = False,
    ) -> None:
        self.objects = dict(objects or {})
        self.classes: dict[str, type[Any]] = {}
        self.shared: list[Any] | None = [] if share else None
        self._left_out: dict[str, None] = {}
        self._built_in = built_in_classes()
        for cls in [kinds] if isinstance(kinds, type) else kinds:
            if not (isinstance(cls, type) and issubclass(cls, Declared | Emitter)):
                raise TypeError(f"kinds takes a list of kind and behaviour classes, not {cls!r}")
            if self.classes.setdefault(cls.__name__, cls) is not cls:
                raise ValueError(f"kinds has two classes named {cls.__name__}")

    def write_class(self, cls: type[Any]) -> dict[str, Any]:
        if cls in BUILT_IN_GROUPS:
            return {"type": cls.__name__}
        if self.shared is not None:
            return self.write_object(cls, "")
        if self.classes.setdefault(cls.__name__, cls) is not cls:
            raise ValueError(f"the world uses two classes named {cls.__name__}; rename one of them")
        return {"class": cls.__name__}

    def read_class(self, saved: JsonObject, base: type[Any]) -> type[Any]:
        if "shared" in saved:
            cls: type[Any] = saved.one_of("shared", self.shared or ())
            return cls
        own = "class" in saved
        name = saved.get("class" if own else "type", str)
        known = self.classes if own else self._built_in
        if name in known and issubclass(known[name], base):
            return known[name]
        if own:
            raise ValueError(
                f"the saved game uses your class {brief(name)}: pass it to from_bytes in kinds="
            )
        raise saved.error(f"this version of motes has no {brief(name)}{suggest(name[:80], known)}")

    def write_object(self, thing: Any, what: str) -> dict[str, Any]:
        """`what` is for the warning."""
        if self.shared is None:
            self.leave_out(what)
            return {"left_out": True}
        self.shared.append(thing)
        return {"shared": len(self.shared) - 1}

    def read_object(self, saved: JsonObject, otherwise: Any = None) -> Any:
        return saved.one_of("shared", self.shared or ()) if "shared" in saved else otherwise

    def leave_out(self, what: str) -> None:
        self._left_out[what] = None

    def warn_of_losses(self, introduction: str) -> None:
        """One warning names them all."""
        if names := list(self._left_out):
            more = f"; and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
            warn(f"{introduction}: {'; '.join(names[:_MOST_NAMED])}{more}")
