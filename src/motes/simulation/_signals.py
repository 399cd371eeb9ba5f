"""The words of an emitter's record that change from step to step, and its reserved tables.

They live in the record so that one NumPy operation can update them for every emitter of a world.
"""

from motes._scene import STEP

__all__ = ["STEP"]

# Ints.
KEY = STEP + 1  # seeds all the emitter's random numbers
WAKE = STEP + 2  # the next step on which its schedule or its motion needs Python
LIMIT = STEP + 3  # births that would end beyond this row need Python
WATCH = STEP + 4  # 1 while becoming empty would mean that it has finished
TRAIL_EVERY = STEP + 5

# Floats. A pose is three words: x, y and heading.
FROM_POSE = STEP + 6  # at the start of the step
TO_POSE = FROM_POSE + 3  # at its end
EMIT_POSE = TO_POSE + 3  # for births outside a step
PLACEMENT = EMIT_POSE + 3  # four words
STEP_SECONDS = PLACEMENT + 4
STEPS_PER_SECOND = STEP_SECONDS + 1
LEAD = STEP_SECONDS + 2  # how many intervals before the step's end its first steady birth falls
INTERVAL = STEP_SECONDS + 3  # seconds between steady births

# The present cycle of emission: two ints, then two floats.
CYCLE_KEY = INTERVAL + 1
CYCLE_STEP = INTERVAL + 2
CYCLE_AGE = INTERVAL + 3  # at the end of that step
CYCLE_SECONDS = INTERVAL + 4

# Doubles, by their own index.
OWED = CYCLE_SECONDS // 2 + 1  # the part of the next steady birth that has built up
PER_STEP = OWED + 1  # steady births in each step
SLACK = OWED + 2  # by how much of a birth it may be early

STARTS_TABLE = 0  # per-birth starting values, a column after another
GRID_TABLE = 1  # the first of those that describe the neighbour grid
GRID_TABLES = 2
FIRST_PARAM_TABLE = GRID_TABLE + GRID_TABLES
