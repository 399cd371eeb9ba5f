"""What an emitter's keywords mean for an effect with several emitters."""

from __future__ import annotations

from typing import Any

from motes import Effect, Emitter


def override(effect: Effect, main: Emitter, overrides: dict[str, Any]) -> None:
    for name, value in overrides.items():
        setattr(main, name, value)
