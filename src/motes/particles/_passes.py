"""Passes: methods that are each done for all of an emitter's particles before the next begins."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from types import FunctionType
from typing import Any, Literal, NamedTuple, TypeVar, overload

from motes._spelling import suggest
from motes.compiler import type_of

Method = TypeVar("Method", bound=Callable[..., None])
When = Literal["each", "first", "last"]

MAX_SUBSTEPS = 256
MAX_REPEATS = 256
_WHENS = ("each", "first", "last")
_MARK = "_motes_pass"
_SLACK = 1e-4  # of a sub-step, so that rounding does not ask for one more


@dataclass(frozen=True, eq=False)
class PassOptions:
    """What `step_pass` was given. A string names an attribute of the behaviour."""

    max_dt: float | str | None
    repeat: int | str
    substep: When


@overload
def step_pass(method: Method, /) -> Method: ...
@overload
def step_pass(
    *, max_dt: float | str | None = None, repeat: int | str = 1, substep: When = "each"
) -> Callable[[Method], Method]: ...
def step_pass(
    method: Any = None,
    /,
    *,
    max_dt: float | str | None = None,
    repeat: int | str = 1,
    substep: When = "each",
) -> Any:
    """Make a behaviour's method `(self, p, dt)` a pass, which sees what the one before it wrote.

    Passes run in the order written, after every `update` and before every `collide`. Each is done
    for all particles before the next begins.

    max_dt: the longest `dt` that it can stand, in seconds. A longer step is cut into equal
        sub-steps, in each of which particles move, take their passes and collide.
    repeat: how many times it runs. Passes in a row with the same `repeat` are repeated together.
    substep: "first" or "last" runs it in only that sub-step.

    `max_dt` and `repeat` are numbers, or the name of a `Param` or a property that has one.
    """
    if not isinstance(max_dt, str | None) and not (type_of(max_dt) and max_dt > 0):
        raise ValueError(f"max_dt must be a time above 0 or a parameter's name, not {max_dt!r}")
    if not isinstance(repeat, str) and not (
        type_of(repeat) == "int" and 1 <= repeat <= MAX_REPEATS
    ):
        raise ValueError(
            f"repeat must be a whole number from 1 to {MAX_REPEATS} or a parameter's name, "
            f"not {repeat!r}"
        )
    if substep not in _WHENS:
        raise ValueError(f"substep cannot be {substep!r}{suggest(str(substep), _WHENS)}")

    def mark(method: Any) -> Any:
        if not isinstance(method, FunctionType):
            raise TypeError(
                f"step_pass goes above a method, and its options are keywords; it got {method!r}"
            )
        setattr(method, _MARK, PassOptions(max_dt, repeat, substep))
        return method

    return mark if method is None else mark(method)


def declared_passes(cls: type, hooks: Sequence[str]) -> dict[str, PassOptions]:
    """A class's passes, in order. One that a subclass overrides is still a pass, in its place."""
    passes: dict[str, PassOptions] = {}
    for base in reversed(cls.__mro__):
        for name, member in vars(base).items():
            if not isinstance(member, FunctionType):
                passes.pop(name, None)
            elif (options := getattr(member, _MARK, None)) is not None:
                passes[name] = options
    for name, options in passes.items():
        if name in hooks:
            raise TypeError(
                f"{cls.__name__}.{name} has its own place in a step, so it cannot be a pass: "
                "give the pass another name"
            )
        for attribute in (options.max_dt, options.repeat):
            if isinstance(attribute, str) and not hasattr(cls, attribute):
                raise TypeError(
                    f"the pass {cls.__name__}.{name} names {attribute!r}, which the class does "
                    f"not have{suggest(attribute, dir(cls))}"
                )
    return passes


class PassTask(NamedTuple):
    """One pass of an emitter, as something that a kernel is for."""

    owner: int  # 0 for the kind, and then each behaviour
    name: str


class PassBlock(NamedTuple):
    """Passes of one behaviour that are repeated together."""

    tasks: tuple[PassTask, ...]
    options: tuple[PassOptions, ...]


class PassPlan(NamedTuple):
    """How often an emitter's passes run in a step."""

    substeps: int
    repeats: tuple[int, ...]  # for each block


def blocks_of(behaviors: Sequence[Any]) -> list[PassBlock]:
    """The passes of a kind and its behaviours."""
    blocks = []
    for owner, behavior in enumerate(behaviors):
        for repeat, run in groupby(behavior._step_passes.items(), lambda item: item[1].repeat):
            passes = [(PassTask(owner, name), options) for name, options in run]
            groups = [[each] for each in passes] if repeat == 1 else [passes]
            blocks += [PassBlock(*zip(*group, strict=True)) for group in groups]
    return blocks


def plan_for(blocks: Sequence[PassBlock], behaviors: Sequence[Any], seconds: float) -> PassPlan:
    """For a step of so many seconds, by the behaviours' parameters as they are now."""
    substeps, repeats = 1, []
    for tasks, options in blocks:
        behavior = behaviors[tasks[0].owner]
        for each in options:
            if (max_dt := _number(behavior, each.max_dt, math.inf)) * substeps < seconds:
                too_many = max_dt * MAX_SUBSTEPS < seconds
                substeps = MAX_SUBSTEPS if too_many else math.ceil(seconds / max_dt - _SLACK)
        repeats.append(int(max(0, min(_number(behavior, options[0].repeat, 1), MAX_REPEATS))))
    return PassPlan(max(substeps, 1), tuple(repeats))


def _number(behavior: Any, option: float | str | None, otherwise: float) -> float:
    value: Any = getattr(behavior, option) if isinstance(option, str) else option
    if value is not None and value.__class__ is not float and type_of(value) is None:
        raise TypeError(
            f"{type(behavior).__name__}.{option} says how often a pass runs, for all particles "
            f"alike, so it must be a plain number, not {value!r}"
        )
    return otherwise if value is None else value
