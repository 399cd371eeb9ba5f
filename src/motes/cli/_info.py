"""What `motes info` says of an effect."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator

import numpy as np

from motes._export import STEP, Run, survey_effect, timing_of
from motes.params import changed_values, describe
from motes.simulation import Effect, Emitter

_LONGEST_VALUE = 70


def describe_effect(effect: Effect) -> Iterator[str]:
    timing, run = timing_of(effect, 0), Run(effect, 0)
    emitters = run.playback.emitters
    counts = []
    for time in np.arange(0, timing.duration or timing.settled + 4, STEP):
        run.wind_to(time)
        counts.append([len(emitter) for emitter in emitters])
    table = np.array(counts or [[0] * len(emitters)], int)
    width, height = survey_effect(effect).extent
    yield f"  length     {'endless' if timing.duration is None else f'{timing.duration:.2f} s'}"
    yield f"  extent     {width:.0f} x {height:.0f} px, y {'up' if effect.y_up else 'down'}"
    yield f"  particles  up to {table.sum(axis=1).max():,} at once"
    yield f"  emitters   {len(emitters)}"
    for index, (emitter, peak) in enumerate(zip(effect.emitters, table.max(axis=0), strict=True)):
        name = emitter.settings.name or f"emitter {index + 1}"
        yield ""
        yield f"{name}: {type(emitter.params).__name__}, up to {peak:,} particles"
        yield from _settings_of(emitter)


def _settings_of(emitter: Emitter) -> Iterator[str]:
    """Those that differ from their defaults."""
    values = changed_values(emitter.settings) | changed_values(emitter.params)
    if "behaviors" in values:
        values["behaviors"] = ", ".join(type(each).__name__ for each in values["behaviors"])
    for name, value in values.items():
        if name not in ("name", "params"):
            text = value if isinstance(value, str) else describe(value)
            yield f"  {name:<17}{textwrap.shorten(text, _LONGEST_VALUE, placeholder=' ...')}"
