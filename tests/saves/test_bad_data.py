"""Saved games that cannot be loaded, and worlds that cannot be saved."""

import random
import warnings

import pytest
from saves.games import HEADER, KINDS, join, split
from saves.test_going_on import FROZEN

import motes.saves._container
from motes import Behavior, Emitter, World

DATA = (FROZEN / "format1.sav").read_bytes()


def load(data, kinds=KINDS):
    return World.from_bytes(data, kinds, engine="numpy")


def test_the_manual_describes_the_container():
    assert len(load(bytearray(join(*split(DATA))))) == len(load(memoryview(DATA))) > 0


@pytest.mark.parametrize("length", [0, 5, 27, 28, 500, len(DATA) - 1])
def test_it_is_cut_short(length):
    with pytest.raises(ValueError, match="cut short"):
        load(DATA[:length])


def test_any_changed_bit_is_noticed():
    for bit in [*range(HEADER.size * 8), *range(HEADER.size * 8, len(DATA) * 8, 997)]:
        damaged = bytearray(DATA)
        damaged[bit // 8] ^= 1 << bit % 8
        with pytest.raises(ValueError, match="saved"):
            load(damaged)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"format = 1\n[[emitter]]\nrate = 100\n", "not a saved game"),
        (DATA.replace(b"\r\n", b"\n"), "as text"),
        (DATA + b"\0", "followed by other data"),
        (join(*split(DATA), format=2), "format 2.*upgrade motes"),
        (HEADER.pack(DATA[:8], 1, 2, 2**40, 0) + b"{}", "limit is 2,048"),
        (HEADER.pack(DATA[:8], 1, 2**27, 0, 0), "limit is 64"),
        (join(b"[" * 100_000), "not valid JSON"),
        (join(b"\xff"), "not valid JSON"),
        (join([]), "expected named values"),
        (join({}), "seed: it is missing"),
    ],
    ids=range(10),
)
def test_it_is_something_else(data, message):
    with pytest.raises(ValueError, match=message):
        load(data)


def test_wrong_arguments():
    with pytest.raises(TypeError, match="takes the bytes"):
        load("level.sav")
    with pytest.raises(ValueError, match=r"'Darken': pass it to from_bytes in kinds="):
        load(DATA, KINDS[0])
    with pytest.raises(TypeError, match="kinds takes"):
        load(DATA, [KINDS[1]()])


def places_in(node, place=()):
    items = node.items() if isinstance(node, dict) else enumerate(node)
    for key, value in items:
        yield (*place, key)
        if isinstance(value, dict | list):
            yield from places_in(value, (*place, key))


def changed(place, value):
    document, arrays = split(DATA)
    holder = document
    for key in place[:-1]:
        holder = holder[key]
    holder[place[-1]] = value
    return join(document, arrays)


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        (("emitters", 0, "live", "births_per_step"), -1, r"emitters\[1\].live.births_per_step"),
        (("emitters", 0, "live", "particles", "x", "shape"), [10**9], "within the data"),
        (("emitters", 0, "live", "particles", "x", "shape"), [1], "differ in length"),
        (("emitters", 0, "live", "particles", "x", "array"), "object", "no array of"),
        (("emitters", 0, "values", "rate"), -5, "rate must be at least 0"),
        (("objects", 0, "values", "image"), "/tmp/picture.png", "expected an image"),
        (("objects", 0, "type"), "Teleporter", "no 'Teleporter'"),
    ],
)
def test_a_mistake_in_a_whole_file_is_placed(place, value, message):
    with pytest.raises(ValueError, match=f"cannot be loaded: .*{message}"):
        load(changed(place, value))


def test_nonsense_anywhere_is_refused_or_harmless():
    rng, places = random.Random(1), list(places_in(split(DATA)[0]))
    nonsense = [None, -1, 0, 2, 1e39, "inf", "x", [], [0], {}, True, {"object": 0}, {"emitter": 0}]
    refused = 0
    for place in rng.sample(places, 50):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                world = load(changed(place, rng.choice(nonsense)))
            except ValueError:
                refused += 1
            else:
                world.step(2)
    assert refused > 25


def test_a_world_that_could_not_be_loaded_is_not_saved(monkeypatch):
    world = World(engine="numpy")
    twins = [type("Twin", (Behavior,), {})() for _ in range(2)]
    emitter = world.add(Emitter(burst=40_000, behaviors=twins))
    with pytest.raises(ValueError, match="two classes named Twin"):
        world.to_bytes()
    emitter.behaviors.clear()
    monkeypatch.setattr(motes.saves._container, "MAX_BYTES", 2**20)
    with pytest.raises(ValueError, match="too large to save"):
        world.to_bytes()
