"""Outside state: what a behaviour's methods read from the game, followed from step to step.

A method is traced once, so a plain trace would keep the first `player.x` for good. Instead it runs
as a copy whose globals, cells and class attributes give *stand-ins* (`_rebinding`, `_stand_ins`).
Using one records a *read*, a recipe for fetching that value again (`_wrapper`, `_follower`):

    p.x = player.x * 2        input 0 = mul(getattr(globals["player"], "x"), 2)
    for foe in enemies: ...   guard: len(globals["enemies"]) is still 3

Before each step one generated function checks the guards and writes the inputs to a table, which
the kernel reads (`_reads`, `_state`). When a guard fails, the method is traced again. Writes and
calls that a trace would make once, rather than for each particle, are left out with a warning.
"""

from motes._lazy import on_first_use

__all__, __getattr__ = on_first_use(
    __name__,
    {
        "_call_sites": "CallSites SiteOwner",
        "_code": "names_in",
        "_follower": "real_object",
        "_frames": "MIXED_FRAMES",
        "_loop_classes": "note_definition note_use",
        "_state": "Feed OutsideState",
    },
)
