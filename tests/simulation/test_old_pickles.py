"""An effect that the first release pickled still loads, and plays as it did then."""

import subprocess
import sys
from pathlib import Path

PICKLE = Path(__file__).with_name("first_release.pickle")
PROGRAM = """
import pickle, sys
effect = pickle.loads(open(sys.argv[1], "rb").read())  # before anything has imported motes
import motes
world = motes.World(seed=1, engine="numpy")
playback = world.play(effect)
world.step(6)
print([(len(each), round(float(each.particles.x.sum()), 4)) for each in playback.emitters])
"""


def test_it_plays_as_it_did():
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM, PICKLE], text=True)
    assert printed.strip() == "[(8, 25.4921), (8, 26.6551), (1, 0.0)]"
