"""The Python side of the page: one world, which plays a preset or the visitor's own effect."""

import contextlib
import linecache
import time
import traceback
import types
import warnings

import motes

FILE = "your code"
BACKDROP = "#090b18"
LONGEST_FRAME = 0.1  # seconds; a hidden tab gets no frames, and should not catch up

pointer = types.SimpleNamespace(position=(0, 0))
"""Where the mouse is. A behaviour that reads this follows it, with nothing compiled again."""


class Playground:
    """What the page's controls call. `report` shows a text to the visitor."""

    def __init__(self, canvas, report):
        self.canvas, self.report = canvas, report
        self.context = canvas.getContext("2d", willReadFrequently=True)
        self.world, self.effect = motes.World(), None
        self.camera = motes.Camera()
        self.seconds_per_frame = 0.0
        pointer.position = canvas.width / 2, canvas.height / 2

    def presets(self):
        return motes.presets()

    def choose(self, name):
        self.report("")
        with self.reporting():
            self.start(motes.preset(name), zoom=4 if name.startswith("pixel_") else 1)

    def run(self, source):
        """Whether it started. If not, what was playing goes on."""
        self.report("")
        linecache.cache[FILE] = len(source), None, source.splitlines(keepends=True), FILE
        with self.reporting():
            names = {"__name__": "__main__"}
            exec(compile(source, FILE, "exec"), names)
            effect = names.get("effect")
            if not isinstance(effect, motes.Effect | motes.Emitter):
                raise TypeError("set `effect` to the Emitter or the Effect that is to play")
            self.start(effect if isinstance(effect, motes.Effect) else motes.Effect(effect))
            return True
        return False

    def start(self, effect, zoom=1):
        world = motes.World()
        world.play(effect, at=motes.Vec2(*pointer.position) / zoom)  # which may refuse it
        world.step()
        self.world, self.effect, self.camera.zoom = world, effect, zoom

    def under_pointer(self):
        return motes.Vec2(*pointer.position) / self.camera.zoom

    def point(self, x, y):
        pointer.position = x, y
        for playback in self.world.playbacks[:1]:
            playback.position = self.under_pointer()

    def click(self, x, y):
        pointer.position = x, y
        with self.reporting():
            if self.effect is not None:
                for playback in self.world.playbacks[:-3]:  # endless ones would pile up
                    playback.stop()
                self.world.play(self.effect, at=self.under_pointer())

    def frame(self, dt):
        """Step and draw. Returns the line of status."""
        began = time.perf_counter()
        self.context.fillStyle = BACKDROP
        self.context.fillRect(0, 0, self.canvas.width, self.canvas.height)
        effect, self.effect = self.effect, None  # after an error it stays off
        with self.reporting():
            if effect is not None:
                if not self.world.playbacks:
                    self.world.play(effect, at=self.under_pointer())
                self.world.update(min(dt, LONGEST_FRAME))
                self.world.draw(self.context, self.camera, filters=effect.filters)
            self.effect = effect
        self.seconds_per_frame += (time.perf_counter() - began - self.seconds_per_frame) / 20
        cost = f"{1000 * self.seconds_per_frame:.1f} ms a frame"
        return f"{len(self.world):,} particles, {cost}, {self.world.engine} engine"

    @contextlib.contextmanager
    def reporting(self):
        """Show the visitor any error or warning, with the lines of theirs that it came through."""
        texts = []
        with warnings.catch_warnings(record=True, action="always") as caught:
            try:
                yield
            except (Exception, SystemExit) as error:
                frames = traceback.extract_tb(error.__traceback__)
                texts += traceback.format_list([f for f in frames if f.filename == FILE][-3:])
                texts += traceback.format_exception_only(error)
        for each in caught:
            place = each.filename, each.lineno
            texts.append(warnings.formatwarning(each.message, each.category, *place))
        if texts:
            self.report("".join(texts))
