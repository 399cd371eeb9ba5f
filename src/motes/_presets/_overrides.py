"""What an emitter's keywords mean for an effect with several emitters."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from motes import Choice, Color, Effect, Emitter, Gradient, Range, SubEmitter
from motes._spelling import suggest
from motes.math import lerp
from motes.params import params_of

_LOOKS = ("layer", "visible", "smooth", "target")
_SCHEDULE = ("duration", "loop", "prewarm", "autostart")
_OFFSETS = ("heading", "position", "delay")
_NEARLY = 0.8  # colours with this share of the strongest's saturation count as strong too
_LIGHT_STRENGTH = 0.7  # added light needs some of every channel, or it never builds up to white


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
        if name in _LOOKS or name in _SCHEDULE:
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


def _offset(emitters: Iterable[Emitter], name: str, amount: Any) -> None:
    for emitter in emitters:
        setattr(emitter, name, getattr(emitter, name) + amount)
        if name == "heading":
            emitter.position = emitter.position.rotate(amount)


def _paint(emitters: tuple[Emitter, ...], main: Emitter, color: Any) -> None:
    """The strongest colour becomes `color`; the others stay as much paler or darker than it."""
    if not isinstance(color, Color):
        main.color, main.inherit_color = color, False
        return
    painted = [emitter for emitter in emitters if not emitter.inherit_color]
    originals: list[Color] = []

    def note(old: Color) -> Color:
        originals.append(old)
        return old

    for emitter in painted:
        _map_colors(emitter.color, note)
    purest = max(map(_saturation, originals))
    brightest = max(max(old[:3]) for old in originals)

    def repaint(strength: float, old: Color) -> Color:
        share = min(_saturation(old) / (_NEARLY * purest), 1) * strength
        light, grey = max(old[:3]) / brightest, max(color[:3])
        red, green, blue = (round(lerp(grey, new, share) * light) for new in color[:3])
        return Color(red, green, blue, round(old.a * color.a / 255))

    for emitter in painted:
        strength = _LIGHT_STRENGTH if emitter.blend == "add" else 1
        emitter.color = _map_colors(emitter.color, partial(repaint, strength))


def _saturation(color: Color) -> float:
    return 1 - min(color[:3]) / max(*color[:3], 1)


def _map_colors(value: Any, change: Callable[[Color], Color]) -> Any:
    if isinstance(value, Gradient):
        stops = [_map_colors(stop, change) for stop in value.values]
        return Gradient(dict(zip(value.times, stops, strict=True)), ease=value.ease)
    if isinstance(value, Choice):
        return Choice(*(_map_colors(one, change) for one in value.options), weights=value.weights)
    if isinstance(value, Range):
        return Range(_map_colors(value.lo, change), _map_colors(value.hi, change))
    return change(Color(*value))
