"""What an emitter's keywords mean for an effect with several emitters."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from motes import Color, Effect, Emitter, SubEmitter
from motes._presets._repainting import repaint
from motes._spelling import suggest
from motes.params import params_of

_LOOKS = ("layer", "visible", "smooth", "target")
_SCHEDULE = ("duration", "loop", "prewarm", "autostart")
_OFFSETS = ("heading", "position", "delay")


def override(effect: Effect, main: Emitter, overrides: dict[str, Any]) -> None:
    """Change `effect` as `preset` describes."""
    known = [
        name for name in (*params_of(main.params), *params_of(main.settings)) if name != "params"
    ]
    for name in overrides:
        if name not in known:
            hint = suggest(name, known)
            if name in ("at", "scale"):
                hint = f"; write world.play(effect, {name}=...)"
            raise TypeError(f"a preset has no parameter {name!r}{hint}")
    emitters = effect.emitters
    links = [b for emitter in emitters for b in emitter.behaviors if isinstance(b, SubEmitter)]
    roots = [emitter for emitter in emitters if all(link.child is not emitter for link in links)]
    defaults = Emitter()
    feeds = [link for link in links if link.child is main]

    # A curve needs its span: the duration before a curve in rate, and no curves before no lifetime.
    first = (*_SCHEDULE, *_OFFSETS)
    for name in (*first, *[n for n in known if n not in (*first, "lifetime")], "lifetime"):
        if name not in overrides:
            continue
        value = overrides[name]
        if name == "duration" and value is not None:
            _last(roots, Emitter(duration=value).duration)
        elif name in _LOOKS or name in _SCHEDULE:
            for emitter in emitters if name in _LOOKS else roots:
                setattr(emitter, name, value)
        elif name in _OFFSETS:
            amount = getattr(Emitter(**{name: value}), name)
            _offset(roots if name == "delay" else emitters, name, amount)
        elif name == "color":
            _paint(emitters, main, Emitter(color=value).color)
        elif name == "behaviors":
            main.behaviors.extend(Emitter(behaviors=value).behaviors)
        elif name == "burst" and feeds:
            feeds[0].count = value
        else:
            # Emitters that move or look as one, such as a flame and its core, must stay together.
            before = getattr(main, name)
            shared = before != getattr(defaults, name)
            for emitter in emitters:
                if emitter is main or (shared and getattr(emitter, name) == before):
                    setattr(emitter, name, value)


def _last(emitters: Iterable[Emitter], duration: Any) -> None:
    """All end together, however late each starts, so that they stay in step when they loop."""
    for emitter in emitters:
        left = duration - emitter.delay if emitter.delay else duration
        emitter.duration = max(left, 0) if isinstance(left, float | int) else left


def _offset(emitters: Iterable[Emitter], name: str, amount: Any) -> None:
    for emitter in emitters:
        setattr(emitter, name, getattr(emitter, name) + amount)
        if name == "heading":
            emitter.position = emitter.position.rotate(amount)


def _paint(emitters: tuple[Emitter, ...], main: Emitter, color: Any) -> None:
    if isinstance(color, Color):
        repaint(emitters, main, color)
    else:
        main.color, main.inherit_color = color, False
