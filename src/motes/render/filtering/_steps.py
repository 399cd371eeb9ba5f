"""What a filter's rules are written in."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from motes.render._passes import Lanes

Texel = list[Lanes]
"""The channels of an image at one place. Four of them are premultiplied RGBA."""

FURTHEST = 8
"""A rule may read this many texels beyond an image's edge, where it finds zeros."""


class FloatImage(NamedTuple):
    """The layer, or what a step has made."""

    store: Any  # a workbench's memory or texture
    channels: int
    scale: int  # the target's pixels to a texel, on each axis
    reach: float  # in the target's pixels


class Step(NamedTuple):
    """An image that is still to be made: `rule(site, *readers, *details, *numbers)`."""

    rule: Callable[..., Texel]
    images: tuple[FloatImage, ...]
    numbers: tuple[float, ...]
    channels: int
    scale: int
    reach: float
    factor: int = 1  # 1, 2, 4 or 8: for `Reader.mean` and `Reader.enlarged`
    details: tuple[int, ...] = ()  # passed before the numbers, and written into the code

    @property
    def form(self) -> StepForm:
        channels = tuple([image.channels for image in self.images])
        return StepForm(self.rule, channels, len(self.numbers), self.factor, self.details)


class StepForm(NamedTuple):
    """All of a step that its code depends on."""

    rule: Callable[..., Texel]
    channels: tuple[int, ...]  # of each image that it reads
    numbers: int
    factor: int
    details: tuple[int, ...]

    def __repr__(self) -> str:
        return f"{self.rule.__module__}.{self.rule.__qualname__}{self[1:]}"


class Site(Protocol):
    """The texel that a rule is working out."""

    x: Lanes  # its column and row, as floats
    y: Lanes

    def fold(
        self,
        count: Lanes,
        state: Texel,
        step: Callable[[Lanes, Texel], Texel],
        needed: Lanes = None,
    ) -> Texel:
        """Replace `state` by `step(index, state)` for each index below one of the step's numbers.

        That may be left undone where `needed` is false.
        """

    def clear_unless(self, condition: Lanes) -> None:
        """A promise that the rule gives zeros where this is false, which may save finishing it."""


class Reader(Protocol):
    """An image as it is seen from a site."""

    def near(self, across: int = 0, down: int = 0) -> Texel:
        """For an image of the same scale: the texel so far away."""

    def mean(self, change: Callable[[Texel], Texel]) -> Texel:
        """For one `factor` times finer: the mean of what `change` makes of the texels here."""

    def enlarged(self) -> Texel:
        """For one `factor` times coarser: a bilinear mix of the nearest four."""

    def cell(self, size: Lanes) -> Texel:
        """For one `size` times coarser: the texel that this one lies in."""

    def entry(self, index: Lanes) -> Texel:
        """For a table: one of its entries."""


def mix(start: Lanes, end: Lanes, share: Lanes) -> Lanes:
    return start + (end - start) * share


def mixed(start: Sequence[Lanes], end: Sequence[Lanes], share: Lanes) -> Texel:
    return [mix(one, other, share) for one, other in zip(start, end, strict=True)]


def as_it_is(site: Site, image: Reader) -> Texel:
    return image.near()


def as_light(site: Site, image: Reader) -> Texel:
    """Three coarse channels as a picture with no alpha."""
    color = image.enlarged()
    return [*color, color[0] * 0]


def unchanged(image: FloatImage) -> Step:
    return Step(as_it_is, (image,), (), image.channels, image.scale, image.reach)
