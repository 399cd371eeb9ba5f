"""The preview shows what a game would, at any time and after any edit."""

import math

import pytest
from editor.effects import columns, played

import motes
from motes import Burst, Effect, Emitter, Param, Range, StandardParticle, SubEmitter
from motes.editor.model import _operations as operations
from motes.editor.model._document import Document
from motes.editor.model._preview import STEP, Preview, natural_length
from motes.formats import Recipe


def watched(document):
    preview = Preview(document.recipe)
    document.listeners.append(lambda: preview.show(document.recipe))
    return preview


def shown(preview):
    assert not preview.error
    return columns(preview.emitters.values()), preview.count()


@pytest.mark.parametrize("births", [{"rate": 40, "prewarm": 0.2}, {"burst": 9, "delay": 0.1}])
def test_scrubbing_both_ways_is_exact(births):
    child = Emitter(speed=Range(0, 50), lifetime=Range(0.1, 0.6))
    effect = Effect(Emitter(speed=Range(0, 90), behaviors=[SubEmitter(child, count=3)], **births))
    preview = Preview(Recipe.of(effect), seed=7)
    for steps in (100, 20, 0, 61, 60, 59, round(min(preview.length, 5) / STEP), 31, 101):
        preview.seek(steps * STEP)
        assert shown(preview) == played(effect, steps, seed=7)


def test_edits_while_paused_show_as_if_made_from_the_start():
    document = Document(operations.blank())
    preview = watched(document)
    preview.step(70)
    edits = [
        lambda: document.set((0, "params", "speed"), Range(5, 500)),
        lambda: document.set((0, "position"), (30, 40)),
        lambda: document.set((0, "prewarm"), 0.5),
        lambda: operations.add_behavior(document, 0, motes.Attractor),
        lambda: document.set((0, "behaviors", 0, "strength"), -50),
        lambda: operations.add_sub_emitter(document, 0),
        lambda: operations.move_emitter(document, 0, 1),
        lambda: operations.set_y_up(document, True),
    ]
    for edit in [*edits, *[document.undo] * len(edits)]:
        edit()
        preview.advance(1)
        assert shown(preview) == played(document.recipe.build(), 70)


def test_a_number_shows_in_the_next_frame_with_no_compile_and_no_restart(monkeypatch):
    document = Document(operations.blank())
    preview = watched(document)
    for _ in range(30):
        preview.advance(STEP)
    emitter, ids = preview.emitters[0], set(preview.emitters[0].particles.id)

    def refuse(*arguments, **keywords):
        raise AssertionError("it traced or compiled")

    monkeypatch.setattr("motes.particles._kernels.KernelSet.__init__", refuse)
    monkeypatch.setattr("llvmlite.binding.parse_assembly", refuse)
    document.set((0, "params", "gravity"), (6000, 0))
    before = emitter.particles.vx[0]
    preview.advance(STEP)
    assert not preview.error and preview.emitters[0] is emitter
    assert emitter.particles.vx[0] >= before + 99 and ids < set(emitter.particles.id)
    assert preview.time == pytest.approx(31 * STEP)


@pytest.mark.parametrize(
    ("address", "value", "count"), [((0, "rate"), 60, 11), ((0, "burst"), 7, 7)]
)
def test_an_emitter_with_nothing_to_do_wakes_in_the_next_frame(address, value, count):
    document = Document(Recipe.of(Effect(Emitter())))
    preview = watched(document)
    for _ in range(10):
        preview.advance(STEP)
    document.set(address, value)
    preview.advance(STEP)
    assert preview.count() == count


def test_slow_motion_looping_and_the_end():
    preview = Preview(Recipe.of(Effect(Emitter(burst=5, lifetime=0.25))))
    preview.speed = 0.25
    for _ in range(40):
        preview.advance(STEP)
    assert (preview.time, preview.length, preview.count()) == (pytest.approx(10 * STEP), 0.5, 5)
    preview.speed, counts = 1, []
    for _ in range(25):
        preview.advance(STEP)
        counts.append(preview.count())
    assert counts[10] == 0 and counts[-1] == 5
    preview.looping = False
    for _ in range(40):
        preview.advance(STEP)
    assert (preview.playing, preview.time) == (False, 0.5)


@pytest.mark.parametrize(
    ("keywords", "seconds"),
    [
        ({"burst": 1, "lifetime": Range(1, 2), "delay": 0.5}, 2.5),
        ({"rate": 10, "duration": 3}, 4),
        ({"rate": 10, "limit": 20}, 3),
        ({"bursts": [Burst(1, at=1, every=2, times=3)]}, 6),
        ({"burst": 1, "behaviors": [SubEmitter(Emitter(lifetime=4))]}, 5),
        ({"rate": 10}, math.inf),
        ({"burst": 1, "duration": 1, "loop": True}, math.inf),
    ],
)
def test_the_timeline_spans_the_effect(keywords, seconds):
    assert natural_length(Recipe.of(Effect(Emitter(**keywords)))) == seconds


def test_hiding_outlasts_scrubbing_and_edits_and_stays_out_of_the_recipe():
    document = Document(operations.blank())
    preview = watched(document)
    preview.seek(2)
    preview.hide(frozenset({0}))
    preview.seek(1)
    assert not preview.emitters[0].visible
    operations.add_emitter(document)
    assert [emitter.visible for emitter in preview.emitters.values()] == [False, True]
    assert document.recipe.build().emitters[0].visible


def test_a_kind_that_fails_stops_only_the_preview():
    class Moody(StandardParticle):
        mood = Param("cross")

        def update(self, p, dt):
            if self.mood == "cross":
                p.x = math.sin(p.x)

    document = Document(Recipe.of(Effect(Emitter(Moody, rate=60))))
    preview = watched(document)
    preview.advance(STEP)
    assert "motes.math" in preview.error and preview.count() == 0
    document.set((0, "params", "mood"), "calm")
    preview.advance(STEP)
    assert not preview.error and preview.count() == 1
