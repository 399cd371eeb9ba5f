"""The longest that the editor's window stands still while a value is dragged.

It opens the heaviest preset in a window of 1280x720, with an empty code cache, and drags every
number of its main emitter: once playing, and once paused late in the timeline, where each edit
has the most to replay. A frame is a move of the pointer, a tick of the preview and the painting.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.report import verdict

TARGET = 0.1  # seconds; a longer wait is felt as a freeze
MOVES = (4, 12, 24, -12)  # pixels from where the button went down


def heaviest():
    """The preset whose first three seconds take longest to simulate and draw."""
    import motes

    def cost(name):
        world, canvas, effect = motes.World(1), motes.Canvas(640, 480), motes.preset(name)
        camera = motes.Camera((-320, -300))
        world.play(effect)
        frames = []
        for _ in range(24):
            began = time.thread_time()
            world.step(8)
            world.draw(canvas, camera, filters=effect.filters)
            frames.append(time.thread_time() - began)
        return statistics.median(frames)  # which leaves out tracing

    return max(motes.presets(), key=cost)


def drag_everything(preset, home):
    """The seconds that each frame took: at rest, in each drag, and as each drag ended."""
    from PySide6.QtCore import QPoint, Qt
    from PySide6.QtTest import QTest

    from motes.editor.widgets._application import new_application, start
    from motes.editor.widgets._controls import NumberField
    from motes.lowlevel import finish_background

    application = new_application()
    window = start(preset, None, home)
    window.resize(1280, 720)
    panel, session, left = window.preview_panel, window.session, Qt.MouseButton.LeftButton
    panel.timer.stop()

    def frame(action=lambda *_: None, *arguments, **keywords):
        began = time.perf_counter()
        action(*arguments, **keywords)
        panel.tick()
        application.processEvents()
        return time.perf_counter() - began

    session.preview.seek(session.preview.length / 4)
    frame()
    finish_background()  # as it will have by the time that anyone has found a control
    times = {"rest": [frame() for _ in range(30)], "drag": [], "release": []}
    for playing in (True, False):
        for tab in range(window.inspector.tabs.count()):
            window.inspector.tabs.setCurrentIndex(tab)
            fields = window.inspector.scroller.widget().findChildren(NumberField)
            for field in [field for field in fields if field.isVisible()]:
                session.preview.seek(session.preview.length * (0.25 if playing else 0.6))
                session.preview.playing, before = playing, session.document.recipe
                name = field.slot.param.name if field.slot.param else "a stop's time"
                frame(QTest.mousePress, field, left, pos=QPoint(20, 9))
                moves = [frame(QTest.mouseMove, field, QPoint(20 + by, 9)) for by in MOVES]
                times["drag"] += [(seconds, name) for seconds in moves]
                times["release"].append((frame(QTest.mouseRelease, field, left), name))
                if session.document.recipe != before:
                    session.undo()
    return times


def figures():
    preset = heaviest()
    with tempfile.TemporaryDirectory() as folder:
        settings = {"MOTES_CACHE": "0", "MOTES_BACKGROUND": "1", "QT_QPA_PLATFORM": "offscreen"}
        command = [sys.executable, "-m", "benchmarks.editor", preset, folder]
        times = json.loads(subprocess.check_output(command, env=os.environ | settings))
    rest, (longest, name) = statistics.median(times["rest"]), max(times["drag"])
    usual, release = statistics.median(each for each, _ in times["drag"]), max(times["release"])
    met = "met" if longest < TARGET else "MISSED"
    yield (
        f"Dragging every number of `{preset}`, the heaviest preset, playing and paused "
        f"({len(times['release'])} drags, empty cache): the median frame takes "
        f"{usual * 1000:.0f} ms and the longest {longest * 1000:.0f} ms (`{name}`), against "
        f"{rest * 1000:.0f} ms at rest. The longest on letting go takes {release[0] * 1000:.0f} ms "
        f"(`{release[1]}`).{verdict(f'no frame of a drag over {TARGET:g} s, {met}')}"
    )


if __name__ == "__main__":
    print(json.dumps(drag_everything(sys.argv[1], Path(sys.argv[2]))), flush=True)
    os._exit(0)  # rather than wait for whatever is compiling
