"""The emitter: the one factory for every kind of particle."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, MutableSequence
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motes import spatial
from motes._spelling import suggest
from motes.compiler import refuse_in_body
from motes.engines import choose_engine
from motes.params import (
    Declared,
    Domain,
    Linkable,
    Sink,
    Writer,
    add_watcher,
    arguments_of,
    as_point,
    assign,
    changed_values,
    clone,
    describe,
    family,
    finite,
    packed,
    params_of,
    traits_of,
    values_of,
    writers_of,
    youngest_first,
)
from motes.particles import (
    AT_ONCE,
    EMITTER_NAMES,
    MAX_COUNT,
    OWN_PARAMS,
    Behavior,
    BehaviorList,
    Columns,
    KernelSet,
    Particle,
    Settings,
    StandardParticle,
    Task,
    columns_of,
    default_angle,
    fields_of,
)
from motes.scene import Placement
from motes.simulation._arrays import Particles, circles_of
from motes.simulation._following import Followed
from motes.simulation._live import LiveEmitter
from motes.simulation._starts import given_rows, keywords_for
from motes.simulation._stepper import Stepper
from motes.vector import Vec2, _Pair

if TYPE_CHECKING:
    from motes.shapes import Targets
    from motes.simulation._keywords import TypedEmitter
else:
    TypedEmitter = object

UNPLACED = Placement()
"""The placement of every emitter that is no part of a playing effect."""

_DEEPEST_REPR = 6  # children that are linked twice would double its length at each level
_SHORT_CHAIN = 16
_repr_depth = ContextVar("repr_depth", default=0)
_LATE = frozenset(name for name, param in OWN_PARAMS.items() if traits_of(param).late)
_COUNTS = Domain(float, 0, MAX_COUNT)


class Owner(Protocol):
    """The world that an emitter is in, as the emitter sees it."""

    stepper: Stepper
    y_up: bool

    def start(self, emitters: list[Emitter]) -> None: ...
    def reset(self, emitter: Emitter) -> None: ...
    def changed(self, emitter: Emitter, name: str) -> None: ...
    def sinks(self, emitter: Emitter, owner: Declared, name: str) -> list[Sink] | None: ...
    def follows(self, emitter: Emitter) -> None: ...
    def catch_up(self, emitter: Emitter) -> None: ...
    def draw(self, emitter: Emitter, target: Any, camera: Any, filters: Any) -> None: ...


class Membership(NamedTuple):
    """An emitter's tie to a world."""

    owner: Owner
    live: LiveEmitter


class _Yielding:
    """A method or property of `Emitter` that gives way to a kind's parameter of its name."""

    def __init__(self, name: str, member: Any) -> None:
        self._name, self._member = name, member

    def __get__(self, emitter: Emitter | None, owner: Any = None) -> Any:
        if emitter is not None and self._name in params_of(emitter._kind):
            return values_of(emitter._kind)[self._name]
        return self._member.__get__(emitter, owner)


class Emitter(Linkable, TypedEmitter):
    """A source of particles of one kind, which holds those that are alive.

    The parameters of the kind, and the emitter's own, are its keywords and its attributes. Where a
    kind declares a name that is also built in, the kind's wins; `params` always has the kind's and
    `settings` the emitter's. `help(motes.StandardParticle)` describes the default kind's.
    """

    __slots__ = (
        "__weakref__",
        "_ended",
        "_followed_thing",
        "_kind",
        "_loaded_from",
        "_membership",
        "_quick_writers",
        "_settings",
    )
    _is_family = True
    _kind: Particle
    _settings: Settings
    _membership: Membership | None
    _loaded_from: frozenset[Path]  # its effect file, and the files that this names
    _followed_thing: Followed | None
    _quick_writers: dict[str, dict[str, Writer]]  # for a name, those of the object that has it
    _ended: bool  # whether it had finished when it left its world

    if not TYPE_CHECKING:

        def __init__(self, kind=StandardParticle, **parameters):
            self._configure(kind, parameters)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for name in sorted(vars(cls).keys() & {*OWN_PARAMS, *params_of(StandardParticle)}):
            if not hasattr(vars(cls)[name], "__get__") and name not in _LATE:
                raise TypeError(
                    f"{cls.__name__}.{name} would hide the parameter, not set it: "
                    f"pass {name}=... to super().__init__"
                )

    def _configure(self, kind: type[Particle], parameters: dict[str, Any]) -> None:
        if not (isinstance(kind, type) and issubclass(kind, Particle)):
            is_behavior = issubclass(kind if isinstance(kind, type) else type(kind), Behavior)
            hint = "; pass the class itself, or put a behaviour in behaviors=[...]"
            raise TypeError(
                f"kind must be a subclass of Particle, not {kind!r}{hint if is_behavior else ''}"
            )
        own = {name: value for name, value in parameters.items() if name not in params_of(kind)}
        for name in own:
            if name not in OWN_PARAMS:
                raise TypeError(_unknown(kind, name))
        params = {name: value for name, value in parameters.items() if name in params_of(kind)}
        if own.get("along_normal") and default_angle(kind, True) != default_angle(kind, False):
            params.setdefault("angle", default_angle(kind, True))
        self._hold(Settings(kind(**params), **own))

    def _hold(self, settings: Settings, files: frozenset[Path] = frozenset()) -> None:
        put = object.__setattr__
        put(self, "_loaded_from", files)
        put(self, "_kind", values_of(settings)["params"])
        put(self, "_settings", settings)
        put(self, "_membership", None)
        put(self, "_ended", False)
        put(self, "_followed_thing", None)
        put(self, "_quick_writers", {})
        add_watcher(settings, self)

    # Parameters

    def __getattr__(self, name: str) -> Any:
        if name[0] == "_":
            raise AttributeError(name)
        if name in params_of(self._kind):
            return values_of(self._kind)[name]
        if name in OWN_PARAMS:
            return values_of(self._settings)[name]
        raise AttributeError(_unknown(type(self._kind), name, vars(Emitter)))

    def __setattr__(self, name: str, value: Any) -> None:
        try:
            write = self._quick_writers[name][name]
        except (AttributeError, KeyError):  # the first is for a subclass's own __init__
            pass
        else:
            if write(value):
                return
        if not hasattr(self, "_kind") or (name[0] == "_" and name not in params_of(self._kind)):
            object.__setattr__(self, name, value)
        elif name in params_of(self._kind):
            setattr(self._kind, name, value)
            self._quick_writers[name] = writers_of(self._kind)
        elif isinstance(member := getattr(type(self), name, None), property):
            member.__set__(self, value)
            if member is getattr(Emitter, name, None) and self._placement is UNPLACED:
                self._quick_writers[name] = writers_of(self._settings)
        elif name in _LATE and self._keeps_for_itself(name, value):
            object.__setattr__(self, name, value)
        elif name in OWN_PARAMS:
            setattr(self._settings, name, value)
            self._quick_writers[name] = writers_of(self._settings)
        elif type(self) is not Emitter:  # a subclass may keep what it likes
            object.__setattr__(self, name, value)
        else:
            raise AttributeError(_unknown(type(self._kind), name))

    def _keeps_for_itself(self, name: str, value: Any) -> bool:
        """A subclass may have had an attribute of this name before there was such a parameter."""
        if type(self) is Emitter or not hasattr(self, "__dict__"):
            return False
        is_unused = values_of(self._settings)[name] == OWN_PARAMS[name].default
        is_meant = isinstance(value, OWN_PARAMS[name].type) and isinstance(value, Declared)
        return name in vars(self) or hasattr(type(self), name) or (is_unused and not is_meant)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *OWN_PARAMS, *params_of(self._kind)})

    def __repr__(self) -> str:
        if (depth := _repr_depth.get()) >= _DEEPEST_REPR:
            return "Emitter(...)"
        token = _repr_depth.set(depth + 1)
        try:
            return f"Emitter({', '.join(self._repr_arguments())})"
        finally:
            _repr_depth.reset(token)

    def _repr_arguments(self) -> list[str]:
        arguments = [] if type(self._kind) is StandardParticle else [type(self._kind).__name__]
        own = changed_values(self._settings)
        arguments += [f"{name}={describe(own[name])}" for name in own if name != "params"]
        return arguments + arguments_of(self._kind)

    @property
    def kind(self) -> type[Particle]:
        return type(self._kind)

    @property
    def params(self) -> Any:
        """The kind's parameters, as attributes."""
        return self._kind

    @property
    def settings(self) -> Settings:
        """The emitter's own parameters, as attributes, even those whose names the kind took."""
        return self._settings

    @property
    def behaviors(self) -> MutableSequence[Any]:
        """The behaviours, as a list that can be changed while particles live."""
        return BehaviorList(self._settings)

    @behaviors.setter
    def behaviors(self, behaviors: Iterable[Behavior]) -> None:
        self._settings.behaviors = behaviors

    @property
    def position(self) -> Vec2:
        """Where particles are born. Births are spread along the way to a new position."""
        scale_x, scale_y, x, y = self._placement
        return self._settings.position * (scale_x, scale_y) + (x, y)

    @position.setter
    def position(self, position: _Pair) -> None:
        assign(self._settings, "position", self._own_point(position, "position"))

    @property
    def heading(self) -> float:
        """Turns the shape, and each launch and sprite at birth, in degrees."""
        return self._settings.heading * _turning(self._placement)

    @heading.setter
    def heading(self, degrees: float) -> None:
        self._settings.heading = finite(degrees, "heading") * _turning(self._placement)

    def teleport(self, x: float | _Pair, y: float | None = None) -> None:
        """Move to a point, given as a pair or as x and y, with no births along the way."""
        position = self._own_point(x if y is None else (x, y), "position")
        assign(self._settings, "position", position)
        if (live := self._live_emitter()) is not None:
            live.teleport()

    def follow(self, thing: Any, offset: _Pair = (0, 0)) -> Self:
        """Keep to a sprite's `rect.center`, else its `position`, or to what a function returns.

        The emitter jumps there now, and reads the place again at each update, `emit` and drawing.
        `follow(None)` lets go. Returns the emitter.
        """
        followed = None if thing is None else Followed(thing, offset)
        if followed is not None:
            before, live = self._settings.position, self._live_emitter()
            Emitter.teleport(self, followed.point())
            if live is not None and not live.progress.stepped:  # its opening burst comes along
                live.shift_particles(self._settings.position - before)
        object.__setattr__(self, "_followed_thing", followed)
        if self._membership is not None:
            self._membership.owner.follows(self)
        return self

    @property
    def _placement(self) -> Placement:
        return UNPLACED if (live := self._live_emitter()) is None else live.placement

    def _own_point(self, value: Any, name: str) -> Vec2:
        point, placement = as_point(value, name), self._placement
        return point if placement == UNPLACED else (point - placement[2:]) / placement[:2]

    def _notice(self, source: Declared, name: str) -> None:
        if name == "params":
            self._kind = self._settings.params
            self._quick_writers.clear()
        if name in ("params", "behaviors") and packed(self._settings).links:
            family([self])  # which refuses a cycle
        if self._membership is not None:
            self._membership.owner.changed(self, name)

    def _sinks_for(self, source: Declared, owner: Declared, name: str) -> list[Sink] | None:
        return None if self._membership is None else self._membership.owner.sinks(self, owner, name)

    def _children(self) -> tuple[Emitter, ...]:
        links, live = packed(self._settings).links, self._live_emitter()
        return links if live is None else (*links, *live.kernels.captured)

    def _link_label(self) -> str:
        return self._settings.name or type(self._kind).__name__

    def copy(self) -> Self:
        """A new, empty emitter with copies of the parameters, behaviours and sub-emitters."""
        return self._clone({})

    __copy__ = copy

    def _clone(self, memo: dict[int, Any]) -> Self:
        twin: Self | None = memo.get(id(self))
        if twin is None:
            links = packed(self._settings).links  # packed once here, rather than in each copy
            if links and any(id(child) not in memo and child._children() for child in links):
                for child in youngest_first(self):  # so that a long chain needs no deep recursion
                    child._clone(memo)
            twin = memo[id(self)] = object.__new__(type(self))
            twin._hold(clone(self._settings, memo), self._loaded_from)
            object.__setattr__(twin, "_followed_thing", self._followed_thing)
            if type(self) is not Emitter:
                vars(twin).update(vars(self))
        return twin

    __deepcopy__ = _clone

    def __getstate__(self) -> tuple[Any, ...]:
        """A pickle holds the recipe, as a copy does."""
        descendants = youngest_first(self)
        # Pickled before it, so that a long chain needs no deep recursion.
        first = descendants if len(descendants) > _SHORT_CHAIN else []
        files = sorted(map(str, self._loaded_from))
        return first, self._settings, files, getattr(self, "__dict__", {})

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        if len(state) == 2:  # as the first release pickled it
            state = [], state[0], [], state[1]
        _, settings, files, attributes = state
        self._hold(settings, frozenset(map(Path, files)))
        getattr(self, "__dict__", {}).update(attributes)

    # Births and deaths

    def _live_emitter(self) -> LiveEmitter | None:
        return None if self._membership is None else self._membership.live

    def _membership_for_change(self) -> Membership:
        refuse_in_body("using an emitter", "To give birth in one, write p.emit(child, n)")
        if self._membership is None:
            raise RuntimeError("this emitter is not in a world: call world.add(emitter) first")
        return self._membership

    def _live_for_change(self) -> LiveEmitter:
        return self._membership_for_change().live

    def emit(self, n: int, at: _Pair | ArrayLike | None = None, **values: Any) -> None:
        """Give birth to `n` particles now, at the emitter's position or `at` a point.

        `at` may hold a point for each. Keywords give starting values: one for all, one for each,
        or a `Range`. They are the kind's parameters, such as `angle=` and `speed=`, its fields,
        and the particle's own `velocity=`, `size=`, `color=`, `heading=`, `age=` and so on, which
        win over what `spawn` sets. `scale=` and `tint=` multiply the size and colour, curves too.
        """
        count = n if n.__class__ is int and 0 <= n <= MAX_COUNT else _as_count(n)
        owner, live = self._membership_for_change()
        owner.catch_up(self)
        pose = live.goal()
        if count == 0 and at is not None and np.size(at) == 0:  # type: ignore[arg-type]
            return
        if at is not None and not _is_many_points(at):
            pose, at = (*self._own_point(at, "at"), pose[2]), None
        if at is None and not values:
            owner.stepper.births.emit(live, count, pose)
        else:
            keywords = keywords_for(values, live)
            rows = given_rows(live, count, at, values, keywords)
            owner.stepper.births.make_room(live, keywords)
            owner.stepper.births.emit(live, count, pose, rows)
        owner.stepper.warn_of_faults()

    def kill(self, which: ArrayLike) -> None:
        """Remove particles now, by index or by a mask, as `hits` and `particles` order them.

        They die as any other does: sub-emitters fire, and `on_death` hears after the next step.
        """
        indices, marked = np.asarray(which), np.zeros(len(self), bool)
        if indices.size and indices.dtype.kind not in "iub":
            raise TypeError(f"kill takes indices or a mask, not {which!r}")
        if indices.size:
            try:
                marked[indices] = True
            except IndexError as error:
                raise IndexError(f"kill: there are {len(self)} particles, but {error}") from None
        if marked.any():
            owner, live = self._membership_for_change()
            owner.stepper.kill(live, marked)

    def clear(self) -> None:
        """Remove every particle, without deaths. Births go on."""
        if (live := self._live_emitter()) is not None:
            live.store.retain(np.zeros(len(self), bool))
            if live.remains:
                live.remains.clear()

    def start(self) -> None:
        """Begin the schedule of births from its start, unless it is under way."""
        self._membership_for_change().owner.start([self])

    def stop(self) -> None:
        """End scheduled births. The particles live on, and `emit` still works."""
        self._membership_for_change().live.stop()

    def reset(self) -> None:
        """Go back, with any sub-emitters, to no particles and time zero; `start` then replays."""
        self._membership_for_change().owner.reset(self)

    @property
    def finished(self) -> bool:
        """Whether it has started, and now has nothing scheduled or alive, sub-emitters included."""
        return has_finished(self)

    @property
    def overflowed(self) -> int:
        """How many particles were dropped or replaced because it was at `capacity`."""
        return 0 if (live := self._live_emitter()) is None else live.progress.overflowed

    # The particles

    def __len__(self) -> int:
        return 0 if self._membership is None else self._membership.live.store.count

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[Any]:
        return iter(Particles(self))

    @property
    def particles(self) -> Particles:
        """The live particles as arrays, oldest first."""
        return Particles(self)

    def _columns(self) -> Columns:
        live = self._live_emitter()
        return columns_of(self._settings) if live is None else live.kernels.columns

    def hits(self, shape: Any, *, radius: ArrayLike | None = None) -> NDArray[np.intp]:
        """The indices of the particles that overlap a shape, a list of them or `Targets`.

        Each is a circle, `size` across unless given a `radius`: one for all, or one each.
        """
        return spatial.hits(spatial.with_radius(circles_of(Particles(self)), radius), shape)

    def pairs(
        self,
        other: Emitter | Targets,
        *,
        radius: ArrayLike | None = None,
        other_radius: ArrayLike | None = None,
    ) -> NDArray[np.intp]:
        """The overlapping pairs: rows of an index into this emitter and one into the other.

        `radius` is as for `hits`, and `other_radius` that of the other emitter's particles.
        """
        circles = spatial.with_radius(circles_of(Particles(self)), radius)
        if other_radius is not None and (other is self or not isinstance(other, Emitter)):
            raise TypeError("other_radius is for the particles of another emitter")
        if not isinstance(other, Emitter):
            return spatial.pairs_with_targets(circles, other)
        if other is self:
            return spatial.pairs(circles, circles)
        others = spatial.with_radius(circles_of(Particles(other)), other_radius, "other_radius")
        return spatial.pairs(circles, others)

    def draw(self, target: Any = None, camera: Any = None, *, filters: Any = ()) -> None:
        """Draw this emitter alone, on `target` or else on its own, through any `filters`."""
        owner, target = (
            self._membership_for_change().owner,
            self._settings.target if target is None else target,
        )
        if target is None:
            raise TypeError("draw needs a target, as this emitter has none of its own")
        owner.draw(self, target, camera, filters)

    def graph(self) -> str:
        """The operations that its behaviours compile to, as text to print."""
        kernels = KernelSet(choose_engine("numpy"), self._settings)
        titles: dict[Task, str] = {AT_ONCE: "At birth", "step": "At each step"}
        if kernels.passes:
            passes = [task for block in kernels.passes for task in block.tasks]
            titles |= {task: f"In the pass {task.name}" for task in passes}
            titles |= {"substep": "After each sub-step's passes", "close": "At the end of a step"}
        return "\n\n".join(f"# {title}\n{kernels.graph(task)}" for task, title in titles.items())


for _name, _member in list(vars(Emitter).items()):
    if _name[0] != "_" and _name not in EMITTER_NAMES:
        setattr(Emitter, _name, _Yielding(_name, _member))
Emitter.__doc__ = f"{Emitter.__doc__}\n" + "\n".join(
    f"    {name}: {param.__doc__}"
    for name, param in (OWN_PARAMS | params_of(StandardParticle)).items()
)


def is_idle(*emitters: Emitter) -> bool:
    """Whether nothing is alive or scheduled, in these or in their descendants."""
    waiting, seen = list(emitters), set(emitters)
    while waiting:
        if (live := waiting.pop()._live_emitter()) is not None:
            if not live.quiet:
                return False
            waiting += set(live.children) - seen
            seen.update(live.children)
    return True


def has_finished(emitter: Emitter) -> bool:
    live = emitter._live_emitter()
    return emitter._ended if live is None else live.progress.started and is_idle(emitter)


def _turning(placement: Placement) -> int:
    """-1 in a mirrored frame, where turns go the other way."""
    return 1 if placement.scale_x * placement.scale_y > 0 else -1


def _unknown(kind: type[Particle], name: str, others: Iterable[str] = ()) -> str:
    if name in fields_of(kind):
        return f"{name!r} is a Field, with a value for each particle: see emitter.particles.{name}"
    hint = suggest(name, [*params_of(kind), *OWN_PARAMS, *others])
    return f"an Emitter of {kind.__name__} has no parameter {name!r}{hint}"


def _as_count(n: Any) -> int:
    if not _COUNTS.check(n, "the number to emit").is_integer():
        raise TypeError(f"the number to emit must be whole, not {n!r}")
    return int(n)


def _is_many_points(at: Any) -> bool:
    try:
        return len(at) > 0 and hasattr(next(iter(at)), "__len__")
    except TypeError:  # it has no length, like raylib's Vector2
        return False
