"""Timing an effect by dragging its bars, and trying it in motion."""

import pytest

pytest.importorskip("PySide6.QtWidgets", exc_type=ImportError)

from editor.driver import LEFT, point
from editor.effects import columns
from PySide6.QtCore import QPointF
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from motes import Burst, Emitter, Range, SubEmitter, Vec2, World
from motes.editor.model._tracks import tracks_of


def drag(editor, start, end):
    tracks, key = editor.timeline.tracks, editor.session.key
    with editor.one_step():
        editor.drag(tracks, *(tracks.place_of(key, t) for t in (start, (start + end) / 2, end)))
    return editor.emitter


def from_menu(editor, time, text):
    tracks = editor.timeline.tracks
    at = point(tracks.place_of(editor.session.key, time))
    with editor.one_step():
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, tracks.mapToGlobal(at))
        QApplication.sendEvent(tracks, event)
        editor.choose(menu := QApplication.activePopupWidget(), text)
        menu.close()
    return editor.emitter


@pytest.fixture
def timed(editor):
    editor.show(
        Emitter(rate=10, delay=0.5, duration=1, lifetime=Range(0.5, 1), bursts=[Burst(at=0.2)])
    )
    editor.session.preview.chosen_length = 4
    return editor


def test_a_bar_is_moved_and_stretched(timed):
    moved = drag(timed, 1.2, 1.7)
    assert (moved.delay, moved.duration, moved.bursts[0].at) == (1, 1, 0.2)
    assert drag(timed, 2, 2.5).duration == 1.5
    trimmed = drag(timed, 1, 0.4)
    assert (trimmed.delay, trimmed.duration) == (0.4, 2.1)
    assert drag(timed, 3.5, 3).lifetime == Range(0.25, 0.5)
    assert drag(timed, 1.5, -3).delay == 0


def test_bursts_are_dragged_added_and_removed(timed):
    assert drag(timed, 0.7, 3).bursts[0].at == 1  # after the cycle's end it would never happen
    tracks = timed.timeline.tracks
    with timed.one_step():
        QTest.mouseDClick(tracks, LEFT, pos=point(tracks.place_of(0, 1)))
    assert [burst.at for burst in timed.emitter.bursts] == [1, 0.5]
    assert [burst.at for burst in from_menu(timed, 1.5, "Remove burst").bursts] == [0.5]
    assert from_menu(timed, 2, "Loop").loop
    assert from_menu(timed, 2, "Never end").duration is None
    assert drag(timed, 4, 2).duration == 1.5


def test_the_opening_burst_takes_the_delay_with_it_only_when_alone(editor):
    editor.show(
        Emitter(burst=5, delay=Range(0, 0.2)), Emitter(burst=Range(2, 4), rate=9, duration=2)
    )
    editor.session.preview.chosen_length = 4
    assert drag(editor, 0.1, 0.6).delay == Range(0.5, 0.7)
    editor.session.select(1)
    moved = drag(editor, 0, 0.61)  # which is near enough to the other's to snap to it
    assert (moved.delay, moved.burst, repr(moved.bursts)) == (
        0,
        0,
        repr((Burst(Range(2, 4), 0.6),)),
    )


@pytest.mark.parametrize("on", ["birth", "death", "life"])
def test_bars_show_when_particles_are_really_alive(editor, on):
    child = Emitter(lifetime=0.3)
    parent = Emitter(rate=600, delay=0.2, duration=0.3, lifetime=0.4)
    parent.behaviors = [SubEmitter(child, on=on, rate=60)]
    editor.show(parent)
    world, alive = World(1, engine="numpy"), ([], [])
    playback = world.play(editor.effect)
    for _ in range(90):
        world.step()
        for times, emitter in zip(alive, playback.emitters, strict=True):
            times += [world.time] * bool(len(emitter))
    for times, track in zip(alive, tracks_of(editor.document.recipe).values(), strict=True):
        assert (times[0], times[-1]) == pytest.approx(
            (track.begin, track.end + track.life), abs=0.04
        )


def test_test_motion_moves_the_preview_and_not_the_effect(editor):
    editor.show(Emitter(rate=60, lifetime=9))
    preview, motion = editor.session.preview, editor.preview_panel.motion
    editor.choose(motion, "Circle")
    preview.step(100)
    live, once = preview.emitters[0].particles, columns(preview.emitters.values())
    assert abs(live.x + 1j * live.y) == pytest.approx(preview.motion.reach, abs=0.5)
    assert live.y.min() < -50 and live.y.max() > 50
    preview.step(-65)
    preview.step(65)
    assert columns(preview.emitters.values()) == once and not editor.document.modified
    editor.choose(motion, "Back and forth")
    editor.document.set((0, "position"), (0, 7))
    editor.picture()
    live = preview.emitters[0].particles
    assert set(live.y) == {7} and live.x.min() < -50 and live.x.max() > 50
    editor.choose(motion, "Follow the mouse")
    QTest.mouseMove(editor.viewport, point(editor.viewport.place_of(Vec2(40, -30)) + QPointF()))
    for _ in range(30):
        preview.advance(1 / 60)
    newest = list(preview.emitters[0])[-1]
    assert (newest.x, newest.y) == pytest.approx((40, -23), abs=1)
