"""examples/browser in headless Chromium, used as a visitor would. One visit serves every check."""

import http.client
import io
import json
import re
import urllib.parse

import numpy as np
import pytest
from browser import scenes
from browser.node import ROOT, need_runtime
from hosts.needs import without
from PIL import Image

import motes
from tools.chromium import chromium, is_installed, served

GREEN_BALL = """
from playground import pointer
from motes import Behavior, Emitter

class Follow(Behavior):
    def update(self, p, dt):
        p.position = pointer.position

effect = Emitter(burst=1, lifetime=None, size=40, image="disc", color="lime", behaviors=[Follow()])
"""

# Run as a visitor's code, which is the page's way in. It ends by showing what it found.
ON_HTML_CANVASES = """
import js, numpy as np, motes
from motes.lowlevel.wasm._runtime import has_relaxed_simd

world = motes.World(seed=1)
world.add(motes.Emitter(burst=40, speed=70, position=(30, 20), size=9, color="gold", blend="add"))
world.step(9)
world.draw(expected := motes.Canvas(60, 40, "navy"))
element = js.document.createElement("canvas")
element.width, element.height = 60, 40
for canvas, by_context in (element, False), (js.OffscreenCanvas.new(60, 40), True):
    context = canvas.getContext("2d")
    context.fillStyle = "navy"
    context.fillRect(0, 0, 60, 40)
    world.draw(context if by_context else canvas)
    assert context.getImageData(0, 0, 60, 40).data.to_bytes() == expected.buffer.tobytes()
image = js.ImageData.new(60, 40)
image.data.assign(expected.buffer)
assert image.data.to_bytes() == expected.buffer.tobytes()
element.width = 0
world.draw(element)
taken, refusals = js.OffscreenCanvas.new(9, 9), []
taken.getContext("bitmaprenderer")
for wrong in js.document.body, taken:
    try:
        world.draw(wrong)
    except TypeError as error:
        refusals.append(str(error)[:43])
raise SystemExit(f"{has_relaxed_simd()} {refusals}")
"""


@pytest.fixture
def page():
    need_runtime()
    if not is_installed():
        without("Chromium and Playwright")
    troubles = []
    with served() as address, chromium() as browser:
        page = browser.new_page(viewport={"width": 1100, "height": 500})
        page.set_default_timeout(120_000)
        page.on("pageerror", troubles.append)

        def only_the_site(route):
            if route.request.url.startswith(address):
                return route.continue_()
            troubles.append(route.request.url)
            return route.abort()

        page.route("**/*", only_the_site)
        page.goto(address)
        yield page
    assert troubles == []


def stage(page):
    """What the screen shows of it, less the line of status."""
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    shot = page.screenshot(clip={"x": 0, "y": 0, "width": 540, "height": 460})
    return np.asarray(Image.open(io.BytesIO(shot)).convert("RGB"), int)


def comes_to(page, is_lit, place, within):
    for _ in range(60):
        ys, xs = np.nonzero(is_lit(stage(page)))
        if len(xs) > 300 and np.hypot(xs.mean() - place[0], ys.mean() - place[1]) < within:
            return True
    return False


def run(page, source):
    page.fill("#source", source)
    page.press("#source", "Control+Enter")
    return page.text_content("#messages")


def test_the_server_gives_this_computer_its_own_folder_and_no_other():
    need_runtime()
    with served() as address:
        site = urllib.parse.urlsplit(address)
        assert site.hostname == "127.0.0.1"
        statuses = []
        for path in "/swirl.py", "/../notebook.ipynb", "/%2e%2e/notebook.ipynb":
            connection = http.client.HTTPConnection(site.netloc)
            connection.request("HEAD", path)
            statuses.append(connection.getresponse().status)
            connection.close()
    assert statuses == [200, 404, 404]


def test_a_visit(page):
    page.locator("#status", has_text=re.compile("particles|could not")).wait_for()
    assert page.text_content("#messages") == ""
    assert re.fullmatch(r"[\d,]+ particles, .* wasm engine", page.text_content("#status"))
    assert comes_to(page, lambda rgb: rgb[..., 2] > 90, (270, 250), within=60)

    assert page.locator("#presets button").all_text_contents() == motes.presets()
    page.get_by_role("button", name="fire", exact=True).click()
    for place in (120, 380), (420, 300):
        page.mouse.move(*place)
        assert comes_to(page, lambda rgb: rgb[..., 0] > 200, place, within=70)

    def is_green(rgb):
        return (rgb == (0, 255, 0)).all(axis=2)

    assert run(page, GREEN_BALL) == ""
    page.mouse.move(100, 90)
    assert comes_to(page, is_green, (100, 90), within=2)

    for source, told in [
        (GREEN_BALL.replace("p.position", "p.positon"), r"line 7.*p\.positon.*did you mean"),
        (GREEN_BALL.replace("dt):", "dt)"), r"line 6.*SyntaxError"),
        ("raise ValueError('<img src=x><b>bold</b>')", "ValueError: <img src=x><b>bold</b>"),
        ("x = 1", "set `effect`"),
    ]:
        assert re.search(told, run(page, source), re.DOTALL)
        assert page.locator("#messages *").count() == 0
    page.mouse.move(300, 200)
    assert comes_to(page, is_green, (300, 200), within=2)  # what was playing goes on

    assert run(page, ON_HTML_CANVASES).splitlines()[-1] == (
        "SystemExit: True ['the target must be an HTML canvas or its 2D', "
        "'this HTML canvas has another kind of contex']"
    )

    # Node.js 20 has no relaxed SIMD, so those instructions are compared here.
    names = ["explosion", "confetti", "magic"]
    source = (ROOT / "tests" / "browser" / "scenes.py").read_text("utf-8").partition("if __name")[0]
    source += f"raise SystemExit(json.dumps(fingerprints(*{names})))"
    found = json.loads(run(page, source).rpartition("SystemExit: ")[2])
    assert found == scenes.fingerprints(*names) | {"engine": "wasm"}

    # The manual's program, which takes the stage over, as it draws after the page has.
    manual = (ROOT / "docs" / "browser.md").read_text("utf-8")
    assert run(page, f"{re.search('import js.*?(?=```)', manual, re.DOTALL)[0]}{GREEN_BALL}") == ""
    assert comes_to(page, lambda rgb: rgb[..., 0] > 200, (150, 120), within=70)
