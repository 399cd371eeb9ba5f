"""Passes and sub-steps: what runs how often, and that all else stays as in an ordinary step."""

import math

import numpy as np
import pytest

import motes
from motes import (
    Behavior,
    Bounce,
    Circle,
    Curve,
    Emitter,
    Field,
    Kill,
    Line,
    Param,
    Rect,
    Sensor,
    Targets,
    Trail,
    World,
    Wrap,
    step_pass,
)

STEP = 1 / 60


def run(world, steps):
    for _ in range(steps):
        world.update(STEP)


class Fine(Behavior):
    """Does nothing, in sub-steps."""

    max_dt = Param(STEP / 4, optional=True)

    @step_pass(max_dt="max_dt")
    def rest(self, p, dt):
        pass


class Diary(Behavior):
    """Writes a digit for each method that runs."""

    rounds = Param(2.0)
    digits = Field(0, shared=True)
    seconds = Field(0.0, shared=True)

    def note(self, p, digit):
        p.digits = (p.digits * 7 + digit) % 1_000_003

    def update(self, p, dt):
        self.note(p, 1)

    @step_pass(substep="first")
    def opening(self, p, dt):
        self.note(p, 2)

    @step_pass(max_dt=STEP / 3, repeat="rounds")
    def one(self, p, dt):
        self.note(p, 3)

    @step_pass(repeat="rounds")
    def other(self, p, dt):
        self.note(p, 4)

    @step_pass(substep="last")
    def closing(self, p, dt):
        self.note(p, 5)

    def collide(self, p, dt):
        self.note(p, 6)
        p.seconds += dt


def folded(text):
    digits = 0
    for digit in text.replace(" ", ""):
        digits = (digits * 7 + int(digit)) % 1_000_003
    return digits


def test_the_order_of_a_step(engine):
    world, diary = World(engine=engine), Diary()
    emitter = world.add(Emitter(burst=2, behaviors=[diary]))
    run(world, 1)
    first = "1 2 3434 6 3434 6 3434 5 6"
    assert emitter.particles.digits.tolist() == [folded(first)] * 2
    diary.rounds = 1
    run(world, 1)
    assert emitter.particles.digits.tolist() == [folded(first + "1 2 34 6 34 6 34 5 6")] * 2
    assert emitter.particles.seconds == pytest.approx(2 * STEP)


def test_emitters_of_one_form_each_take_their_own_substeps():
    world = World(step=STEP / 3)
    few, many = (world.add(Emitter(burst=1, behaviors=[Diary(n)])) for n in (1, 3))
    world.update(STEP / 3)
    assert few.particles.digits[0] == folded("1 2 34 5 6")
    assert many.particles.digits[0] == folded("1 2 343434 5 6")


def test_an_overriding_method_is_still_a_pass():
    class Forged(Diary):
        def one(self, p, dt):
            super().one(p, dt)
            self.note(p, 0)

    world = World(engine="numpy", step=STEP / 3)
    emitter = world.add(Emitter(burst=1, behaviors=[Forged(1)]))
    world.update(STEP / 3)
    assert emitter.particles.digits[0] == folded("1 2 304 5 6")


class Drift(Behavior):
    def update(self, p, dt):
        p.x += 30 * dt
        p.accelerate(0, p.age * 50)


def flight(engine, behaviors, **options):
    world = World(seed=3, engine=engine)
    emitter = world.add(
        Emitter(
            rate=40,
            lifetime=0.2,
            speed=200,
            gravity=(0, 900),
            drag=2,
            spin=90,
            size=Curve(1, 9),
            trail=Trail(),
            behaviors=[Drift(), *behaviors],
            **options,
        )
    )
    for step in range(20):
        emitter.position, emitter.heading = (step * 3, 0), step * 2
        run(world, 1)
    store = emitter._live_emitter().store
    names = "id x y vx vy size rotation previous_x previous_size trail_x1 trail_y2"
    return np.array([store.column(name) for name in names.split()])


@pytest.mark.parametrize("space", ["world", "local"])
def test_a_particle_that_meets_nothing_ends_where_it_would_have(space):
    plain = flight("numpy", [], space=space)
    assert np.array_equal(flight("numpy", [Fine(None)], space=space), plain)
    assert flight("numpy", [Fine()], space=space) == pytest.approx(
        plain, abs=0.002 if space == "world" else 2
    )


def test_engines_agree(engine):
    behaviors = [Fine(), Bounce(Line((-99, 15), (99, 15)), restitution=0.5)]
    assert np.array_equal(flight(engine, behaviors), flight("numpy", behaviors))


def test_a_stiff_spring_keeps_its_energy_and_its_period():
    class Spring(Behavior):
        @step_pass(max_dt=1 / 3000)
        def pull(self, p, dt):
            p.accelerate(p.midpoint * -(300.0**2))  # far beyond what a whole step could follow

    world = World(engine="numpy")
    emitter = world.add(Emitter(burst=1, position=(10, 0), behaviors=[Spring()]))
    run(world, 3)
    (x,), (vx,) = emitter.particles.x, emitter.particles.vx
    assert x == pytest.approx(10 * math.cos(300 * 3 * STEP), abs=0.1)
    assert math.hypot(x, vx / 300) == pytest.approx(10, rel=0.005)


def test_moments_calls_and_deaths_happen_once(engine):
    heard, deaths = [], []

    class Clockwork(Behavior):
        ticks = Field(0, shared=True)

        def update(self, p, dt):
            p.call(heard.append, "update")

        @step_pass(max_dt=STEP / 5, repeat=2)
        def tick(self, p, dt):
            p.ticks += p.every(0.02)
            if p.at(0.04):
                p.call(heard.append, "pass")
            p.kill(p.age > 0.09)

        def collide(self, p, dt):
            if p.at(0.05):
                p.call(heard.append, "collide")

    world = World(engine=engine)
    world.add(Emitter(burst=1, speed=100, angle=0, behaviors=[Clockwork()], on_death=deaths.extend))
    run(world, 8)
    assert heard == ["update"] * 3 + ["pass", "collide"] + ["update"] * 3
    (death,) = deaths
    assert death.ticks == 4
    assert 9 <= death.x <= 9.34  # it moved no further once it was killed


def test_random_numbers_are_new_in_each_substep_and_repeat():
    drawn = []

    class Dice(Behavior):
        @step_pass(max_dt=STEP / 3, repeat=3)
        def throw(self, p, dt):
            p.call(drawn.append, p.random())

    world = World(engine="numpy")
    world.add(Emitter(burst=1, behaviors=[Dice()]))
    run(world, 2)
    assert len(set(drawn)) == len(drawn) == 18


def test_a_contact_is_reported_once_and_reaches_on_contact():
    class Floor(Behavior):
        seen = Field(0, shared=True)

        def collide(self, p, dt):
            if p.y > 0:
                p.touch((p.x, 0), (0, -1), p.vy)
                p.y, p.vy = 0, 0

        def on_contact(self, p):
            p.seen += p.contact.normal.y == -1

    world, contacts = World(engine="numpy"), []
    behaviors = [Fine(), Floor()]
    emitter = Emitter(burst=1, gravity=(0, 900), behaviors=behaviors, on_contact=contacts.extend)
    world.add(emitter)
    run(world, 3)
    assert len(contacts) == emitter.particles.seen[0] == 3


def test_bounces_sensors_and_kills_are_all_reported():
    world, contacts = World(engine="numpy"), []
    behaviors = [
        Fine(),
        Sensor(Rect(10, -5, 2, 10)),
        Bounce(Line((50, -9), (50, 9))),
        Kill(Line((-5, -9), (-5, 9))),
    ]
    emitter = Emitter(burst=1, speed=7200, angle=0, behaviors=behaviors, on_contact=contacts.extend)
    world.add(emitter)
    run(world, 1)
    assert [round(contact.point[0]) for contact in contacts] == [10, 50, 12, -5]
    assert len(emitter) == 0


class Witness(Behavior):
    """Notes where it is after each sub-step's collisions."""

    places = Param(type=object)

    def collide(self, p, dt):
        p.call(self.places.append, p.position)


@pytest.mark.parametrize("how", ["shape", "targets", "relative"])
def test_a_moving_shape_covers_a_share_of_its_way_in_each_substep(how):
    world, places, paddle = World(engine="numpy"), [], Circle((-10, 0), 10)
    bounce = Bounce(Targets([paddle]) if how == "targets" else paddle, relative=how == "relative")
    emitter = world.add(Emitter(burst=1, behaviors=[Fine(), bounce, Witness(places)]))
    run(world, 1)
    if how == "relative":
        emitter.position = (100, 0)
    else:
        paddle.center = (90, 0)
    run(world, 1)
    assert [x for x, _ in places[4:]] == pytest.approx([25, 50, 75, 100], abs=0.1)


def test_a_turning_line_covers_a_share_of_its_turn_in_each_substep():
    world, places, blade = World(engine="numpy"), [], Line((0, 200), (200, 200))
    behaviors = [Fine(), Bounce(blade), Witness(places)]
    world.add(Emitter(burst=1, position=(150, 200.05), behaviors=behaviors))
    run(world, 1)
    arm = motes.Vec2.from_angle(40, 100)
    blade.a, blade.b = (100, 200) - arm, arm + motes.Vec2(100, 200)
    run(world, 1)
    angles = [(place - (100, 200)).angle for place in places[4:]]
    assert angles == pytest.approx([10, 20, 30, 40], abs=0.5)


def test_a_wrap_in_a_substep_is_not_drawn_as_travel():
    world = World(engine="numpy")
    behaviors = [Fine(), Wrap(Rect(0, 0, 100, 100))]
    emitter = Emitter(burst=1, position=(90, 50), speed=1800, angle=0, behaviors=behaviors)
    world.add(emitter)
    run(world, 1)
    assert emitter.particles.x[0] == pytest.approx(20, abs=0.001)
    assert emitter._live_emitter().store.column("previous_x")[0] == 0


def test_a_pass_follows_the_game_and_changes_the_look(engine):
    game = {"red": 10}

    class Paint(Behavior):
        @step_pass
        def paint(self, p, dt):
            p.color, p.height = (game["red"], 0, 0), 3

    world = World(engine=engine)
    emitter = world.add(Emitter(burst=1, behaviors=[Paint()]))
    game["red"] = 200
    run(world, 1)
    assert emitter.particles.color[0].tolist() == [200, 0, 0, 255]
    assert emitter._live_emitter().store.column("height")[0] == 3


def test_a_particle_that_a_pass_makes_nan_is_removed(engine):
    class Spoil(Behavior):
        @step_pass(max_dt=STEP / 2)
        def spoil(self, p, dt):
            p.size = motes.math.where(p.id == 1, math.nan, 1.0)

    world = World(engine=engine)
    emitter = world.add(Emitter(burst=3, behaviors=[Spoil()]))
    with pytest.warns(Warning, match="NaN"):
        run(world, 1)
    assert emitter.particles.id.tolist() == [0, 2]


def test_snapshots_saved_games_and_prewarming_give_the_same_particles():
    def start(**options):
        world = World(seed=1, engine="numpy")
        behaviors = [Fine(), Bounce(Line((-99, 15), (99, 15)), restitution=0.5)]
        options |= {"rate": 60, "speed": 80, "gravity": (0, 900), "name": "spray"}
        world.add(Emitter(behaviors=behaviors, **options))
        return world

    world = start()
    run(world, 10)
    snapshot, saved = world.snapshot(), World.from_bytes(world.to_bytes(), kinds=[Fine])
    run(world, 10)
    expected = world["spray"].particles.y.tolist()
    world.restore(snapshot)
    for each in (world, saved):
        run(each, 10)
        assert each["spray"].particles.y.tolist() == expected
    assert start(prewarm=20 * STEP)["spray"].particles.y.tolist() == expected


def test_a_pass_touches_only_the_columns_that_it_uses():
    text = Emitter(behaviors=[Diary()]).graph().split("# In the pass one")[1].split("#")[0]
    assert text.count("load(") == 2  # its field, and whether the particle is alive
    assert text.count("store ") == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_dt": 0}, "above 0"),
        ({"max_dt": math.nan}, "above 0"),
        ({"repeat": 2.5}, "whole number"),
        ({"repeat": 10**6}, "from 1 to"),
        ({"substep": "frist"}, "first"),
        ({"repeat": "iteratons"}, "iterations"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises((TypeError, ValueError), match=message):

        class Bad(Behavior):
            iterations = Param(2)

            @step_pass(**options)
            def solve(self, p, dt):
                pass


def test_update_cannot_be_a_pass():
    with pytest.raises(TypeError, match="another name"):

        class Bad(Behavior):
            @step_pass
            def update(self, p, dt):
                pass


def test_a_pass_meets_the_moments_that_fell_in_the_step_of_birth():
    class Fuse(Behavior):
        marks = Field(0, shared=True)

        @step_pass(max_dt=STEP / 4)
        def burn(self, p, dt):
            p.marks += p.at(0) + 10 * p.at(0.005)

        @step_pass(substep="last")
        def smoke(self, p, dt):
            p.marks += 100 * p.at(0.005)

        def collide(self, p, dt):  # which newborns do take
            p.marks += 1000 * p.at(0.005)

    world = World(engine="numpy")
    emitter = world.add(Emitter(burst=1, rate=410, behaviors=[Fuse()]))
    world.step(3)
    emitter.stop()
    world.step(2)
    assert emitter.particles.marks.tolist() == [1111] * 21


def test_the_last_little_hops_of_a_bounce_are_not_reported_in_substeps_either():
    def speeds(*more):
        world, contacts = World(engine="numpy"), []
        floor = Bounce(Rect(-50, 20, 100, 50), restitution=0.5)
        ball = Emitter(burst=1, lifetime=None, speed=0, gravity=(0, 900), behaviors=[floor, *more])
        world.add(ball).on_contact = contacts.extend
        world.step(45)
        return [contact.speed for contact in contacts]

    assert speeds(Fine()) == pytest.approx(speeds(), rel=0.01) and len(speeds()) == 4
