"""Links, ropes and cloth: how they move, what the game does to them, and how they are kept."""

import copy
import math
import pickle
from pathlib import Path

import numpy as np
import pygame
import pytest
from behaviors.running import positions, velocities

import motes
from motes import (
    Bounce,
    Camera,
    Canvas,
    Circle,
    Collide,
    Emitter,
    Kill,
    Line,
    Links,
    Mask,
    Rect,
    World,
    cloth,
    rope,
)

DOWN = (0, 900)
TESTS = Path(__file__).parents[1]


def linked(points, engine="native", **options):
    """A world, an emitter with a particle at each complex point, and its links."""
    world, links, points = World(engine=engine), Links(**options), np.array(points, complex)
    emitter = world.add(Emitter(lifetime=None, size=2, behaviors=[links]))
    emitter.emit(len(points), x=points.real, y=points.imag)
    return world, emitter, links


def hung(emitter, engine="native", **options):
    world = World(seed=1, engine=engine, **options)
    return world, world.add(emitter), emitter.behaviors[0]


def stretches(emitter):
    links, points = emitter.behaviors[0], positions(emitter)
    ends = points[np.searchsorted(emitter.particles.id, links.pairs)]
    return abs(ends[:, 0] - ends[:, 1]) / links.lengths


# Motion


@pytest.mark.parametrize("step", [1 / 30, 1 / 60, 1 / 144])
def test_a_rope_swings_down_and_hangs_at_its_length(step):
    world, emitter, links = hung(rope((100, 50), (400, 50), 31, gravity=DOWN), step=step)
    assert len(links) == 30 and len(world) == 31
    world.step(round(10 / step))
    assert positions(emitter)[[0, -1]] == pytest.approx([100 + 50j, 100 + 350j], abs=2)
    assert abs(velocities(emitter)).max() < 1


def test_a_cloth_holds_together_and_comes_to_rest():
    world, emitter, links = hung(cloth((10, 20, 145, 145), 30, 30, gravity=DOWN, tear=1.2))
    assert positions(emitter)[[0, 29, 899]] == pytest.approx([10 + 20j, 155 + 20j, 155 + 165j])
    world.step(400)
    assert len(links) == 2 * 30 * 29 and links.pinned.tolist() == list(range(30))
    assert stretches(emitter).max() < 1.03 and abs(velocities(emitter)).max() < 0.5


def test_a_pendulum_has_its_period_and_keeps_swinging():
    start = 200j * np.exp(0.1j)
    world, emitter, _ = hung(rope((0, 0), (start.real, start.imag), 2, gravity=DOWN, drag=0))
    world.step(round(60 * 3 * 2 * math.pi * math.sqrt(200 / 900)))
    assert positions(emitter)[1] == pytest.approx(start, abs=0.5)


def test_a_spinning_pair_keeps_its_momentum_and_its_spin():
    world, emitter, links = linked([-20, 20])
    emitter.particles.vx, emitter.particles.vy = 10, [-100, 100]
    links.add(0, 1)
    world.step(120)
    assert velocities(emitter).mean() == pytest.approx(10, abs=0.01)
    assert abs(velocities(emitter) - 10) == pytest.approx([100, 100], rel=0.02)


def test_lower_stiffness_gives_as_its_square_at_any_step():
    def give(stiffness, step=1 / 60):
        emitter = rope((0, 0), (0, 100), 11, gravity=DOWN, drag=6, stiffness=stiffness)
        hung(emitter, step=step)[0].step(round(4 / step))
        return emitter.particles.y[-1] - 100

    assert give(0.1) == pytest.approx(4 * give(0.2), rel=0.02)
    assert give(0.1, 1 / 1500) == pytest.approx(give(0.1), rel=0.02)


def test_a_link_far_from_its_length_closes_without_flinging_its_ends():
    world, emitter, links = linked([0, 5000])
    links.add(0, 1, 50)
    world.step(10)
    assert positions(emitter) == pytest.approx([2475, 2525], abs=0.1)
    assert abs(velocities(emitter)).max() < 1


def test_engines_agree(engine):
    def run(engine):
        emitter = cloth((0, 0, 20, 10), 3, 2, gravity=DOWN, tear=2, substeps=3)
        world, _, links = hung(emitter, engine)
        links.pin(5, at=(60, 9))
        world.step()
        emitter.kill([1])
        world.step(2)
        return positions(emitter).tolist(), velocities(emitter).tolist(), links.pairs.tolist()

    assert run(engine) == run("numpy")
    assert len(run("numpy")[2]) == 2


# With other things


@pytest.mark.parametrize("floor", [Rect(-500, 100, 1000, 20), Mask(["#" * 40], 25, (-500, 100))])
def test_a_loose_rope_lands_on_a_floor(floor):
    bounce = Bounce(floor, restitution=0, friction=0.5)
    world, emitter, links = hung(rope((0, 0), (200, 40), 21, gravity=DOWN, behaviors=[bounce]))
    links.unpin()
    world.step(120)
    assert emitter.particles.y == pytest.approx(100, abs=0.1)
    assert stretches(emitter) == pytest.approx(1, abs=0.01)


def test_a_moving_ball_pushes_a_rope_aside_but_not_its_pin():
    ball = Circle((-60, 40), 45)
    bounce = Bounce(ball, restitution=0)
    world, emitter, _ = hung(rope((0, 0), (0, 200), 41, gravity=DOWN, behaviors=[bounce]))
    for x in range(-60, 0, 2):
        ball.center = (x, 40)
        world.step()
        assert abs(positions(emitter)[1:] - (x + 40j)).min() >= 44.9
    assert positions(emitter)[0] == 0 and emitter.particles.x.max() > 40


def test_a_rope_falls_through_a_line_that_kills_and_is_not_held_up():
    blade = Kill(Line((-9, 400), (9, 400)))
    emitter = rope((0, 0), (0, 200), 21, gravity=DOWN, drag=0, behaviors=[blade])
    world, _, links = hung(emitter)
    links.unpin()
    world.step(48)
    assert len(links) == len(emitter) - 1 == 11
    assert emitter.particles.vy == pytest.approx(720, rel=0.01)


def test_a_hammock_of_solid_beads_holds_balls():
    hammock = rope((0, 0), (180, 0), 21, gravity=DOWN, size=9, behaviors=[Collide()])
    world, _, links = hung(hammock)
    links.pin(20, at=(150, 0))
    collide = Collide(others=[hammock])
    balls = world.add(Emitter(lifetime=None, size=12, gravity=DOWN, behaviors=[collide]))
    balls.emit(6, x=np.arange(6) * 13 + 42, y=-30)
    world.step(240)
    assert balls.particles.y.max() < hammock.particles.y.max() - 9


def test_solid_beads_that_are_larger_than_their_links_do_not_fight_them():
    world, emitter, _ = hung(
        rope((0, 0), (100, 0), 11, gravity=DOWN, size=14, behaviors=[Collide()])
    )
    world.step(480)
    assert positions(emitter)[-1] == pytest.approx(100j, abs=1)


def test_the_top_of_a_rope_keeps_to_its_emitter():
    world, emitter, _ = hung(cloth((0, 0, 20, 50), 2, 6, gravity=DOWN))
    world.step()
    emitter.position, emitter.heading = (30, 5), 90
    world.step()
    assert positions(emitter)[:2] == pytest.approx([30 + 5j, 30 + 25j], abs=1e-4)


def test_a_local_rope_is_carried_without_swinging():
    world, emitter, _ = hung(rope((0, 0), (0, 100), 11, gravity=DOWN, space="local"))
    world.step()
    for x in range(0, 300, 10):
        emitter.position = (x, 0)
        world.step()
    assert emitter.particles.x == pytest.approx(290, abs=0.01)


def test_a_rope_that_is_wrenched_far_away_settles_there():
    world, emitter, _ = hung(rope((0, 0), (0, 100), 11, gravity=DOWN))
    world.step(30)
    emitter.position = (1500, 0)
    world.step()
    world.step(480)
    assert positions(emitter)[-1] == pytest.approx(1500 + 100j, abs=2)


def test_a_cloth_hangs_from_the_greatest_y_when_gravity_points_the_other_way():
    _, emitter, links = hung(cloth(pygame.Rect(0, 0, 20, 50), 2, 6, gravity=(0, -900)))
    assert emitter.particles.y[links.pinned].tolist() == [50, 50]


def test_a_second_set_of_links_braces_the_first():
    world, emitter, sides = linked([0, 30, 30 + 30j, 30j], "numpy", substeps=4)
    sides.add([0, 1, 2, 3], [1, 2, 3, 0])
    world.step()
    emitter.behaviors.append(braces := Links(substeps=4))
    braces.add([0, 1], [2, 3])
    emitter.particles.vx = [50, 50, -50, -50]
    world.step(20)
    points = positions(emitter)
    assert (len(sides), len(braces)) == (4, 2)
    assert abs(points[:2] - points[2:]) == pytest.approx(30 * math.sqrt(2), rel=0.01)


# What the game does


def test_adding_reading_and_removing():
    _, _, links = linked([0, 3 + 4j, 10, 20])
    assert links and len(links) == 0
    links.add(0, 1)
    links.add(3, [0, 1, 2], length=[7, 8, 9])
    links.add([], [])
    assert links.pairs.tolist() == [[0, 1], [3, 0], [3, 1], [3, 2]]
    assert links.lengths.tolist() == [5, 7, 8, 9]
    assert (links.remove(1, 3), links.remove(1, 3), links.remove(0)) == (1, 0, 2)
    assert links.pairs.tolist() == [[3, 2]]


def test_a_stroke_cuts_what_it_crosses_and_the_rest_falls():
    world, emitter, links = hung(cloth((0, 0, 40, 40), 5, 5, gravity=DOWN))
    assert links.cut((-5, 15), (25, 15)) == 3
    assert links.cut((25, 15), (25, 15)) == links.cut((100, 0), (100, 50)) == 0
    assert links.cut((99, 15), (-99, 15)) == 2
    world.step(30)
    assert emitter.particles.y[:10].max() < 11 and emitter.particles.y[10:].min() > 80


def test_a_link_tears_past_its_limit():
    world, _, links = linked([0, 10, 50j, 10 + 50j], tear=2)
    links.add([0, 2], [1, 3])
    links.pin([0, 1, 2, 3], at=[(0, 0), (19.9, 0), (0, 50), (20.1, 50)])
    world.step()
    assert links.pairs.tolist() == [[0, 1]]


def test_a_pin_holds_drags_and_throws():
    world, emitter, links = linked([5 + 5j, 0])
    emitter.gravity = DOWN
    links.pin(0)
    world.step(5)
    assert positions(emitter)[0] == 5 + 5j and links.pinned.tolist() == [0]
    links.pin(0, at=(15, 5))
    world.step()
    assert positions(emitter)[0] == 15 + 5j
    links.unpin(0)
    world.step()
    assert velocities(emitter)[0] == pytest.approx(600 + 15j, abs=0.1) and not len(links.pinned)


def test_links_go_with_the_dead_and_wait_for_the_unborn():
    world, emitter, links = linked([0, 10, 20])
    links.add([0, 1, 2, 0], [1, 2, 4, -7])
    links.pin([1, 4])
    emitter.kill([1])
    links.add(1, 0)
    assert links.pairs.tolist() == [[2, 4]] and links.pinned.tolist() == [4]
    world.step()
    emitter.emit(2, x=[0, 45])
    emitter.particles.vx = 30
    world.step(3)
    assert links.lengths.tolist() == [25]
    assert emitter.particles.x == pytest.approx([1.5, 20, 1.5, 45], abs=0.1)
    emitter.clear()
    assert len(links) == len(links.pinned) == 0


def test_a_chain_that_grows_at_one_end_and_dies_at_the_other():
    world, links = World(), Links()
    emitter = world.add(Emitter(rate=60, lifetime=0.25, angle=0, speed=300, behaviors=[links]))
    links.add(np.arange(100), np.arange(1, 101))
    world.step(40)
    assert len(emitter) == 15 and links.pairs[0].tolist() == [25, 26]
    assert np.diff(emitter.particles.x) == pytest.approx(-5, abs=0.01)


# Strain


def test_links_of_no_length_and_particles_on_one_spot():
    world, emitter, links = linked([0, 0, 50, 90, 200j, 200j], tear=1.5)
    links.add([0, 2, 4], [1, 3, 5], [10, 0, 0])
    world.step(30)
    assert positions(emitter) == pytest.approx([-5, 5, 70, 70, 200j, 200j], abs=0.01)
    assert len(links) == 3


def test_a_particle_that_becomes_nan_takes_only_its_own_links():
    world, emitter, links = hung(rope((0, 0), (0, 40), 5))
    emitter._live_emitter().store.column("vx")[2] = math.nan
    with pytest.warns(Warning, match="NaN"):
        world.step(2)
    assert links.pairs.tolist() == [[0, 1], [3, 4]]
    assert positions(emitter).tolist() == [0, 10j, 30j, 40j]


def test_a_hub_with_thousands_of_links_settles():
    spokes = np.exp(1j * np.arange(3000)) * np.linspace(20, 80, 3000)
    world, emitter, links = linked([0, *spokes])
    emitter.drag = 5
    links.add(0, np.arange(1, 3001), 50)
    world.step(40)
    assert stretches(emitter) == pytest.approx(1, abs=0.001)
    assert abs(positions(emitter)[0]) < 1


# Keeping


def swing(world):
    emitter = world["net"]
    emitter.behaviors[0].pin(14, at=(90, 30))
    world.step(10)
    return positions(emitter).tolist(), emitter.behaviors[0].pairs.tolist()


def net(**options):
    return cloth((0, 0, 30, 30), 4, 4, gravity=DOWN, tear=2, name="net", **options)


def test_snapshots_and_saved_games_go_on_alike():
    world, emitter, links = hung(net())
    links.remove(5), links.add([0, 3], [15, 99]), links.pin(12), emitter.kill([6])
    world.step(3)
    snapshot, data = world.snapshot(), world.to_bytes()
    expected = swing(world)
    links.remove(np.arange(16)), links.unpin()
    world.restore(snapshot)
    assert swing(world) == swing(World.from_bytes(data)) == expected


def test_what_is_done_before_the_world_is_in_copies_and_files(tmp_path):
    emitter = net()
    links = emitter.behaviors[0]
    links.add(0, 5), links.unpin([1, 2]), links.pin(12), links.pin(15, at=(40, 30))
    twin = emitter.copy()
    links.add(1, 6, 14)
    twin.behaviors[0].add(1, 6, 14)
    assert len(links) == 26 and links.pinned.tolist() == [0, 3, 12, 15]
    motes.save(emitter, tmp_path / "net.toml")
    expected = swing(hung(emitter)[0])
    assert len(links) < 26
    others = emitter.copy(), copy.deepcopy(emitter), pickle.loads(pickle.dumps(emitter))
    for other in (twin, *others, motes.load(tmp_path / "net.toml")["net"]):
        assert len(other.behaviors[0]) == 26
        assert swing(hung(other)[0]) == expected


def test_resetting_and_seeking_mend_it():
    world, emitter, links = hung(net())
    expected = swing(world)
    emitter.reset(), emitter.start()
    assert len(links) == 24 and swing(world) == expected
    playback = world.play(net())
    playback.emitters[0].behaviors[0].remove(5)
    playback.seek(0.1)
    assert len(playback.emitters[0].behaviors[0]) == 24


def test_each_played_copy_has_its_own_links_in_the_worlds_coordinates():
    world, effect = World(), rope((0, 0), (0, 100), 11, gravity=DOWN)
    (plain,), (large,) = (world.play(effect, (x, 0), scale=x / 100).emitters for x in (100, 200))
    assert large.behaviors[0].cut((190, 130), (210, 130)) == 1
    large.behaviors[0].pin(10, at=(300, 200)), large.behaviors[0].pin(3)
    world.step(5)
    assert (len(plain.behaviors[0]), len(large.behaviors[0])) == (10, 9)
    assert positions(large)[[3, 10]] == pytest.approx([200 + 60j, 300 + 200j])


# Drawing


def ink(draw, **options):
    canvas = Canvas(40, 40)
    draw(canvas, **options)
    return canvas.to_array().astype(int)


@pytest.mark.parametrize("engine", ["native", "numpy"])
def test_a_link_is_drawn_as_a_line_under_its_particles(engine):
    world, emitter, links = linked([5 + 10j, 35 + 10j], engine, width=4)
    emitter.particles.color = [(200, 0, 0, 255), (0, 100, 0, 255)]
    emitter.particles.size = 0
    links.add(0, 1)
    expected = np.zeros((40, 40, 4))
    expected[8:12, 5:35] = 100, 50, 0, 255
    assert np.array_equal(ink(world.draw), expected) and np.array_equal(ink(emitter.draw), expected)
    assert np.array_equal(ink(world.draw, camera=Camera((0, -7))), np.roll(expected, 7, 0))
    links.color, emitter.image, emitter.particles.size = "blue", "square", 6
    assert ink(world.draw)[10, [6, 20]].tolist() == [[200, 0, 0, 255], [0, 0, 255, 255]]
    for hide in (lambda: setattr(links, "width", 0), lambda: emitter.behaviors.clear()):
        links.width = 4
        hide()
        assert not ink(world.draw)[:, 10:30].any()
    assert len(world) == 2


def test_lines_are_drawn_between_two_steps_and_leave_with_their_emitter():
    world, emitter, links = linked([5 + 10j, 35 + 10j], width=2)
    links.add(0, 1)
    emitter.particles.vy = 1200
    world.update(1.5 / 60)
    assert np.flatnonzero(ink(world.draw)[:, 20, 3] > 128).tolist() == [19, 20]
    emitter.visible = False
    assert not ink(world.draw).any() and ink(emitter.draw)[20, 20, 3]
    emitter.visible = True
    world.remove(emitter)
    assert not ink(world.draw).any()
    assert not any(world._simulation.registry.stepper.records.stores)


# Mistakes


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda links: links.add(0, 0), "itself"),
        (lambda links: links.add(0.5, 1), "whole numbers"),
        (lambda links: links.add(0, 2**40), "at most"),
        (lambda links: links.add([0, 1], [1, 2, 0]), "one for each"),
        (lambda links: links.add(0, 1, math.nan), "finite"),
        (lambda links: links.add(0, 1, -1), "at least 0"),
        (lambda links: links.pin(0, at=(1, math.inf)), "finite"),
        (lambda links: links.pin([0, 1], at=[(0, 0)] * 3), "each of the 2"),
        (lambda links: links.cut(0, 1), "cut"),
        (lambda links: setattr(links, "tear", 0.5), "tear"),
        (lambda links: setattr(links, "starting_links", [1, 2]), "rows of 3"),
        (lambda links: rope((0, 0), (1, 1), 1), "count"),
        (lambda links: rope((0, 0), (1, 1), 5, burst=3), "its own burst"),
        (lambda links: cloth(Circle(), 3, 3), "Rect"),
        (lambda links: cloth((0, 0, 9, 9), 10**5, 10**5), "at most"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(mistake, message):
    _, _, links = linked([0, 1, 2], "numpy")
    links.add(1, 2)
    with pytest.raises((TypeError, ValueError), match=message):
        mistake(links)
    assert links.pairs.tolist() == [[1, 2]] and not len(links.pinned)


def test_links_that_two_emitters_share_cannot_tell_whose_ids_are_meant():
    world, _, links = linked([0, 1], "numpy")
    other = world.add(Emitter(behaviors=[links]))
    with pytest.raises(RuntimeError, match="of its own"):
        links.add(0, 1)
    world.remove(other)
    links.add(0, 1)
    assert len(links) == 1


# Files that are never written again


def test_the_frozen_effect_opens_linked():
    world, emitter, links = hung(motes.load(TESTS / "formats/frozen/links.toml")["net"], "numpy")
    assert links.lengths[[0, 9, -2, -1]] == pytest.approx([12, 8, 20, math.hypot(12, 8)])
    world.step(2)
    assert len(links) == 19 and links.pinned.tolist() == [0, 2, 3, 12, 13]
    assert positions(emitter)[links.pinned].tolist() == [0, 24, 36, 50 + 20j, 0]


def test_the_frozen_game_opens_with_its_links_and_a_damaged_one_is_refused():
    data = (TESTS / "saves/frozen/links.sav").read_bytes()
    world = World.from_bytes(data, engine="numpy")
    links = world["net"].behaviors[0]
    world.step(2)
    assert links.pairs[-1].tolist() == [13, 20] and [4, 8] not in links.pairs.tolist()
    assert len(links) == 16 and positions(world["net"])[-2] == 50 + 20j
    links._running()._links.lengths[0] = math.nan
    with pytest.raises(ValueError, match="lengths must be finite"):
        World.from_bytes(world.to_bytes(), engine="numpy")


@pytest.mark.parametrize(("count", "length"), [(50, 100), (200, 600), (400, 1000)])
def test_a_long_or_fine_rope_hangs_at_its_length(count, length):
    world, emitter, _ = hung(rope((0, 0), (0, length), count, gravity=DOWN))
    world.step(240)
    assert emitter.particles.y[-1] == pytest.approx(length, rel=0.012)


def test_a_particle_that_splits_off_has_no_links():
    class Drip(motes.Behavior):
        def update(self, p, dt):
            if (p.id == 1) & p.at(0.02):
                p.split()

    emitter = rope((0, 0), (0, 10), 2, gravity=DOWN, behaviors=[Drip()], substeps=4)
    hung(emitter, "numpy")[0].step(20)
    assert emitter.particles.y[1] < 11 and emitter.particles.y[2] > 30


def test_adding_pair_by_pair_is_the_same_as_adding_arrays():
    def added(one_by_one):
        _, emitter, links = linked([0, 3 + 4j, 10.1, 20j, 7, 1e30], "numpy")
        emitter.kill([2])
        a, b = np.array([(0, 1), (1, 2), (4, 3), (3, 9), (0, 5), (-4, 0)], np.int32).T
        for length in (None, 2):
            for pair in zip(a, b.tolist(), strict=True) if one_by_one else [(a, b)]:
                links.add(*pair, length)
            links.add([0], [4], 1)
        return links.pairs.tolist(), links.lengths.tolist()

    assert added(True) == added(False) and len(added(True)[0]) == 10


def test_one_links_can_style_many_ropes_and_a_mistake_leaves_it_alone():
    style = Links(width=5)
    with pytest.raises(TypeError, match="colour"):
        rope((0, 0), (0, 40), 5, behaviors=[style], colour="red")
    assert style.rows == 0
    (first,), (second,) = (rope((0, 0), (0, 40), n, behaviors=[style]).behaviors for n in (5, 9))
    assert first is style and (len(first), len(second), second.width) == (4, 8, 5)
    assert rope((0, 0), (0, 40), 5, width=3).behaviors[0].width == 3


def test_giving_a_net_the_shape_that_it_has_does_not_mend_it():
    _, _, links = hung(rope((0, 0), (0, 40), 5), "numpy")
    links.remove(1, 2)
    links.down = (0, 10)
    assert len(links) == 3


@pytest.mark.parametrize("way", ["teleport", "follow", "place"])
def test_a_cloth_jumps_with_the_emitter_that_it_hangs_from(way):
    world, emitter, links = hung(cloth((0, 0, 20, 40), 3, 5, gravity=DOWN, tear=1.5))
    if way == "place":
        emitter.position = (500, 0)
    elif way == "follow":
        emitter.follow(lambda: (500, 0))
    else:
        world.step(2)
        emitter.teleport(500, 0)
    world.step()
    assert len(links) == 22 and positions(emitter)[-1] == pytest.approx(520 + 40j, abs=0.1)


def test_a_rope_that_is_also_pinned_to_the_world_does_not_jump():
    _, emitter, links = hung(rope((0, 0), (100, 0), 11))
    links.pin(10)
    emitter.teleport(20, 0)
    assert positions(emitter)[-1] == 100


@pytest.mark.parametrize("rate", [20, 30, 60])
def test_a_throw_is_as_fast_at_any_frame_rate(rate):
    world, emitter, links = linked([0])
    for frame in range(1, 5):
        links.pin(0, at=(300 * frame / rate, 0))
        world.update(1 / rate)
    assert positions(emitter) == pytest.approx([1200 / rate])
    links.unpin()
    world.step()
    assert velocities(emitter) == pytest.approx([300], rel=0.01)
