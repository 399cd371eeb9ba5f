"""A parameter is declared once, and names resolve as the manual says."""

import pydoc
import subprocess
import sys

import pytest

from motes import Behavior, Color, Emitter, Field, Param, StandardParticle, Table, World


class Wind(Behavior):
    strength = Param(10, min=0, unit="px/s^2", description="How hard it blows.")
    gusts = Param(2, type=int)
    tint = Param("red", type=Color)


def stepped(emitter, engine="auto"):
    world = World(step=0.5, engine=engine)
    world.add(emitter).emit(1)
    world.step()
    return next(iter(emitter))


def test_keywords_attributes_checks_repr_and_help_follow():
    wind = Wind(25, gusts=3)
    assert (wind.strength, type(wind.strength), wind.tint) == (25, float, (255, 0, 0, 255))
    assert repr(wind) == "Wind(strength=25, gusts=3)"
    assert "How hard it blows. (default 10; px/s^2; at least 0)" in pydoc.render_doc(Wind)
    assert "gravity: Acceleration." in pydoc.render_doc(Emitter)
    with pytest.raises(ValueError, match="strength must be at least 0"):
        wind.strength = -1
    with pytest.raises(AttributeError, match="did you mean 'strength'"):
        wind.strenght = 1
    with pytest.raises(TypeError, match="did you mean 'strength'"):
        Wind(strenght=1)


def test_a_subclass_changes_defaults():
    class Ember(StandardParticle):
        size = 4
        angle = 0
        speed = Param(6, max=10)
        color = Param("red")

    particle = stepped(Emitter(Ember))
    assert (particle.size, particle.x, particle.color) == (4, 3, (255, 0, 0, 255))
    assert Emitter().size is None
    with pytest.raises(ValueError, match="speed must be at most 10"):
        Emitter(Ember, speed=11)


def test_a_behaviour_may_have_its_own_init(engine):
    class Slide(Behavior):
        distance = Param(0.0)
        times = Param(1, type=int)

        def __init__(self, total):
            super().__init__(times=3)
            self.distance = total / 3

        def update(self, p, dt):
            for _ in range(self.times):
                p.x += self.distance

    assert stepped(Emitter(behaviors=[Slide(12)]), engine).x == 12


@pytest.mark.parametrize("name", ["rate", "position", "emit", "particles", "target"])
@pytest.mark.parametrize("declare", [Param, Field])
def test_the_emitters_own_names_cannot_be_declared(name, declare):
    with pytest.raises(TypeError, match=f"cannot declare '{name}'"):
        type("Kind", (StandardParticle,), {name: declare(1.0)})


def test_against_other_built_in_names_the_users_wins(engine):
    class Mine(StandardParticle):
        delay = Param(5.0)
        clear = Param(6.0)
        height = Param(-7.0)
        heading = Field(90.0)
        spin = Field(0.0)

        def update(self, p, dt):
            super().update(p, dt)
            p.spin = self.delay + self.clear + self.height + p.heading

    emitter = Emitter(Mine, delay=1, angle=0, speed=2, spin=4)
    assert (emitter.delay, emitter.params.delay, emitter.settings.delay) == (1, 1, 0)
    assert emitter.clear == 6
    particle = stepped(emitter, engine)
    assert (particle.position, particle.rotation, particle.spin) == ((1, 0), 2, 90)


class Counter(Behavior):
    by = Param(1)
    total = Field(0.0)

    def update(self, p, dt):
        p.total += self.by
        p.x = p.x * 10 + p.total


class SharedCounter(Counter):
    total = Field(0.0, shared=True)


def test_fields_are_private_unless_shared(engine):
    private = stepped(Emitter(behaviors=[Counter(1), Counter(2)]), engine)
    shared = stepped(Emitter(behaviors=[SharedCounter(1), SharedCounter(2)]), engine)
    assert (private.x, hasattr(private, "total"), shared.x, shared.total) == (12, False, 13, 3)


def test_a_shared_field_has_one_type():
    other = type("Other", (Behavior,), {"total": Field(0, shared=True)})
    with pytest.raises(TypeError, match="'total'"):
        stepped(Emitter(behaviors=[SharedCounter(), other()]))


def test_tables_are_parameters(engine):
    class Terrain(StandardParticle):
        heights = Param(Table([[0.0]]))

        def update(self, p, dt):
            p.x, p.y = self.heights[1, 99], self.heights.shape[1]

    emitter = Emitter(Terrain, heights=[[1, 2, 3], [4, 5, 6]])
    assert stepped(emitter, engine).position == (6, 3)
    assert emitter.heights[-4, 1.5] == 2
    for bad in ([[1], [2, 3]], ["a"], [float("nan")]):
        with pytest.raises((TypeError, ValueError), match="heights"):
            emitter.heights = bad


USERS_CODE = """
from motes import Emitter, Field, Mote, Param, Range, StandardParticle, Trail, World
from motes.math import sin

class Firefly(StandardParticle):
    wobble = Param(40.0, min=0)
    phase = Field(0.0)

    def update(self, p: Mote, dt: float) -> None:
        p.x += self.wobble * sin(p.phase) * self.drag + self.gravity.x
        p.velocity += (1, 0)
        p.y = "up"  # error

flies = World().add(Emitter(Firefly, wobble=80, speed=Range(0, 9), trail=Trail(width=2)))
flies.gravity = (0, 90)
flies.wobble = flies.wobble + flies.particles.x.mean() + flies.particles.phase[0]
flies.rate = "fast"  # error
Emitter(lifetime="long")  # error
Trail(lenght=2)  # error
"""


def test_mypy_sees_the_built_in_names(tmp_path):
    (tmp_path / "game.py").write_text(USERS_CODE)
    command = [sys.executable, "-m", "mypy", "--strict", "game.py"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    flagged = {int(line.split(":")[1]) for line in report.splitlines() if ": error:" in line}
    marked = {n for n, line in enumerate(USERS_CODE.splitlines(), 1) if line.endswith("# error")}
    assert flagged == marked, report
