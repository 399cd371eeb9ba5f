"""The emitter: the one factory for every kind of particle."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, MutableSequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motes._scene import Placement
from motes._spelling import suggest
from motes.compiler._row import refuse_in_body
from motes.params._declared import Declared
from motes.params._domain import Domain, as_point, describe, finite
from motes.params._param import Linkable
from motes.simulation._behavior import Behavior
from motes.simulation._behavior_list import BehaviorList
from motes.simulation._columns import Columns
from motes.simulation._family import family
from motes.simulation._kinds import EMITTER_NAMES, Particle, StandardParticle
from motes.simulation._particles import Particles, starting_values
from motes.simulation._plan import Plan
from motes.simulation._program import AT_ONCE, Births
from motes.simulation._queries import hits, pairs
from motes.simulation._settings import MAX_COUNT, Settings
from motes.vector import Vec2, _Pair

if TYPE_CHECKING:
    from motes.simulation._runtime import Runtime
    from motes.simulation._typed import TypedEmitter
else:
    TypedEmitter = object

_OWN = {name: param for name, param in Settings._params.items() if name != "params"}
_COUNTS = Domain(float, 0, MAX_COUNT)
_UNPLACED = Placement()


class _Yielding:
    """A method or property of `Emitter` that gives way to a kind's parameter of its name."""

    def __init__(self, name: str, member: Any) -> None:
        self._name, self._member = name, member

    def __get__(self, emitter: Emitter | None, owner: Any = None) -> Any:
        if emitter is not None and self._name in emitter._kind._params:
            return emitter._kind._values[self._name]
        return self._member.__get__(emitter, owner)


class Emitter(Linkable, TypedEmitter):
    """Gives birth to particles of one kind, and holds those that are alive.

    The parameters of the kind, and the emitter's own, are its keywords and its attributes. Where a
    kind declares a name that is also built in, the kind's wins; `params` always has the kind's and
    `settings` the emitter's. `help(motes.StandardParticle)` describes the default kind's.
    """

    __slots__ = ("__weakref__", "_ended", "_kind", "_runtime", "_settings")
    _is_family = True
    _kind: Particle
    _settings: Settings
    _runtime: Runtime | None
    _ended: bool  # whether it had finished when it left its world

    if not TYPE_CHECKING:

        def __init__(self, kind=StandardParticle, **parameters):
            self._configure(kind, parameters)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for name in sorted(vars(cls).keys() & {*_OWN, *StandardParticle._params}):
            if not hasattr(vars(cls)[name], "__get__"):
                raise TypeError(
                    f"{cls.__name__}.{name} would hide the parameter, not set it: "
                    f"pass {name}=... to super().__init__"
                )

    def _configure(self, kind: type[Particle], parameters: dict[str, Any]) -> None:
        if not (isinstance(kind, type) and issubclass(kind, Particle)):
            is_behavior = issubclass(kind if isinstance(kind, type) else type(kind), Behavior)
            hint = "; pass the class itself, or put a behaviour in behaviors=[...]" * is_behavior
            raise TypeError(f"kind must be a subclass of Particle, not {kind!r}{hint}")
        own = {name: value for name, value in parameters.items() if name not in kind._params}
        for name in own:
            if name not in _OWN:
                raise TypeError(_unknown(kind, name))
        params = {name: value for name, value in parameters.items() if name in kind._params}
        angle = kind._params.get("angle")
        if own.get("along_normal") and angle is StandardParticle._params["angle"]:
            params.setdefault("angle", 0)
        self._hold(Settings(kind(**params), **own))

    def _hold(self, settings: Settings) -> None:
        put = object.__setattr__
        put(self, "_kind", settings._values["params"])
        put(self, "_settings", settings)
        put(self, "_runtime", None)
        put(self, "_ended", False)
        settings._watch(self)

    # Parameters

    def __getattr__(self, name: str) -> Any:
        if name[0] == "_":
            raise AttributeError(name)
        if name in self._kind._params:
            return self._kind._values[name]
        if name in _OWN:
            return self._settings._values[name]
        raise AttributeError(_unknown(type(self._kind), name, vars(Emitter)))

    def __setattr__(self, name: str, value: Any) -> None:
        if not hasattr(self, "_kind") or (name[0] == "_" and name not in self._kind._params):
            object.__setattr__(self, name, value)
        elif name in self._kind._params:
            self._kind._set(name, value)
        elif isinstance(member := getattr(type(self), name, None), property):
            member.__set__(self, value)
        elif name in _OWN:
            self._settings._set(name, value)
        elif type(self) is not Emitter:  # a subclass may keep what it likes
            object.__setattr__(self, name, value)
        else:
            raise AttributeError(_unknown(type(self._kind), name))

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *_OWN, *self._kind._params})

    def __repr__(self) -> str:
        arguments = [type(self._kind).__name__] * (type(self._kind) is not StandardParticle)
        own = self._settings._customised()
        arguments += [f"{name}={describe(own[name])}" for name in own if name != "params"]
        return f"Emitter({', '.join(arguments + self._kind._arguments())})"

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
        self._settings._assign("position", self._own_point(position, "position"))

    @property
    def heading(self) -> float:
        """Turns the shape, and each launch and sprite at birth, in degrees."""
        return self._settings.heading * (1 if self._placement.scale_y > 0 else -1)

    @heading.setter
    def heading(self, degrees: float) -> None:
        sign = 1 if self._placement.scale_y > 0 else -1
        self._settings.heading = finite(degrees, "heading") * sign

    def teleport(self, x: float | _Pair, y: float | None = None) -> None:
        """Move to a point, given as a pair or as x and y, with no births along the way."""
        position = self._own_point(x if y is None else (x, y), "position")
        self._settings._assign("position", position)
        if self._runtime is not None:
            self._runtime.teleport()

    @property
    def _placement(self) -> Placement:
        return _UNPLACED if (runtime := self._runtime) is None else runtime.placement

    def _own_point(self, value: Any, name: str) -> Vec2:
        point, placement = as_point(value, name), self._placement
        return point if placement == _UNPLACED else (point - placement[2:]) / placement[:2]

    def _notice(self, source: Declared, name: str) -> None:
        if name == "params":
            self._kind = self._settings.params
        if name in ("params", "behaviors") and self._settings._pack().links:
            family([self])
        if (runtime := self._runtime) is not None:
            runtime.notice(name)

    def _children(self) -> tuple[Emitter, ...]:
        links, runtime = self._settings._pack().links, self._runtime
        return links if runtime is None else (*links, *runtime.plan.captured)

    def copy(self) -> Self:
        """A new, empty emitter with copies of the parameters, behaviours and sub-emitters."""
        return self._clone({})

    __copy__ = copy

    def _clone(self, memo: dict[int, Any]) -> Self:
        twin: Self | None = memo.get(id(self))
        if twin is None:
            twin = memo[id(self)] = object.__new__(type(self))
            self._settings._pack()  # once here, rather than in each copy
            twin._hold(self._settings._clone(memo))
            if type(self) is not Emitter:
                vars(twin).update(vars(self))
        return twin

    __deepcopy__ = _clone

    def __getstate__(self) -> tuple[Settings, dict[str, Any]]:
        """A pickle holds the recipe, as a copy does."""
        return self._settings, getattr(self, "__dict__", {})

    def __setstate__(self, state: tuple[Settings, dict[str, Any]]) -> None:
        self._hold(state[0])
        getattr(self, "__dict__", {}).update(state[1])

    # Births and deaths

    def _live(self) -> Runtime:
        refuse_in_body("using an emitter", "To give birth in one, write p.emit(child, n)")
        if (runtime := self._runtime) is None:
            raise RuntimeError("this emitter is not in a world: call world.add(emitter) first")
        return runtime

    def emit(self, n: int, at: _Pair | ArrayLike | None = None, **values: ArrayLike) -> None:
        """Give birth to `n` particles now, at the emitter's position or `at` a point.

        `at` may hold a point for each. Keywords such as `vx=`, `size=`, `color=` or a field's name
        give starting values, an array or one for all, which win over what `spawn` sets.
        """
        count = n if n.__class__ is int and 0 <= n <= MAX_COUNT else _as_count(n)
        runtime = self._live()
        pose = runtime.wanted_pose()
        if count == 0 and at is not None and np.size(at) == 0:  # type: ignore[arg-type]
            return
        if at is not None and not _is_many_points(at):
            pose, at = (*self._own_point(at, "at"), pose[2]), None
        if at is None and not values:
            runtime.emit(count, pose)
        else:
            given = starting_values(count, at, values, runtime.plan.columns, runtime.placement)
            starts = np.stack([column.view(np.int32) for column in given.values()])
            runtime.emit(count, pose, Births(False, tuple(given)), starts)
        if runtime.stage.faulty:
            runtime.world._warn_of_faults()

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
            self._live().kill(marked)

    def clear(self) -> None:
        """Remove every particle, without deaths. Births go on."""
        if self._runtime is not None:
            self._runtime.rows.retain(np.zeros(len(self), bool))

    def start(self) -> None:
        """Begin the schedule of births from its start, unless it is under way."""
        runtime = self._live()
        runtime.world._start([runtime])

    def stop(self) -> None:
        """End scheduled births. The particles live on, and `emit` still works."""
        self._live().stop()

    def reset(self) -> None:
        """Go back, with any sub-emitters, to no particles and time zero; `start` then replays."""
        world = self._live().world
        for emitter in family([self]):
            if emitter._runtime is not None and emitter._runtime.world is world:
                emitter._runtime.rewind()
                if emitter._runtime.playback is not None:  # forgotten, unless started again
                    emitter._runtime.expect_end()

    @property
    def finished(self) -> bool:
        """Whether it has started, and now has nothing scheduled or alive, sub-emitters included."""
        runtime = self._runtime
        return self._ended if runtime is None else runtime.started and runtime.idle

    @property
    def overflowed(self) -> int:
        """How many particles were dropped or replaced because it was at `capacity`."""
        return 0 if self._runtime is None else self._runtime.overflowed

    # The particles

    def __len__(self) -> int:
        return 0 if (runtime := self._runtime) is None else runtime.rows.count

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[Any]:
        return iter(Particles(self))

    @property
    def particles(self) -> Particles:
        """The live particles as arrays, oldest first."""
        return Particles(self)

    def _columns(self) -> Columns:
        if self._runtime is not None:
            return self._runtime.plan.columns
        return Columns([type(self._kind), *map(type, self._settings.behaviors)], 0, False)

    def hits(self, shape: Any) -> NDArray[np.intp]:
        """The indices of the particles that overlap a shape, each a circle `size` across."""
        return hits(Particles(self), shape)

    def pairs(self, other: Emitter) -> NDArray[np.intp]:
        """The overlapping pairs: rows of an index into this emitter and one into the other."""
        if not isinstance(other, Emitter):
            raise TypeError(f"pairs takes another Emitter, not {other!r}")
        return pairs(Particles(self), Particles(other), same=other is self)

    def draw(self, target: Any = None, camera: Any = None) -> None:
        """Draw this emitter alone, on `target` or else on its own."""
        runtime = self._live()
        runtime.world._draw_alone(
            runtime, self._settings.target if target is None else target, camera
        )

    def graph(self) -> str:
        """The operations that its behaviours compile to, as text to print."""
        plan = Plan("numpy", self._settings)
        return f"# At birth\n{plan.graph(AT_ONCE)}\n\n# At each step\n{plan.graph('step')}"


for _name, _member in list(vars(Emitter).items()):
    if _name[0] != "_" and _name not in EMITTER_NAMES:
        setattr(Emitter, _name, _Yielding(_name, _member))
Emitter.__doc__ = f"{Emitter.__doc__}\n" + "\n".join(
    f"    {name}: {param.__doc__}" for name, param in (_OWN | StandardParticle._params).items()
)


def _unknown(kind: type[Particle], name: str, others: Iterable[str] = ()) -> str:
    if name in kind._fields:
        return f"{name!r} is a Field, with a value for each particle: see emitter.particles.{name}"
    hint = suggest(name, [*kind._params, *_OWN, *others])
    return f"an Emitter of {kind.__name__} has no parameter {name!r}{hint}"


def _as_count(n: Any) -> int:
    if not _COUNTS.check(n, "the number to emit").is_integer():
        raise TypeError(f"the number to emit must be whole, not {n!r}")
    return int(n)


def _is_many_points(at: Any) -> bool:
    return hasattr(at, "__len__") and len(at) > 0 and hasattr(next(iter(at)), "__len__")
