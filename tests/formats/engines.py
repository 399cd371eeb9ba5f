"""Slow models of Starling, Cocos2d-x and libGDX at 60 frames a second, sharing no code with motes.

Each yields the live particles as rows of `FIELDS`, before and after each frame in `MOMENTS`.
"""

import itertools
import re

import numpy as np

DT = 1 / 60
MOMENTS = (4, 11, 37, 79)
_REPORTED = {*MOMENTS, *[moment - 1 for moment in MOMENTS]}
FIELDS = ("x", "y", "size", "rotation", "red", "green", "blue", "alpha")


def designer_settings(path):
    text = path.read_text("utf-8-sig")
    if path.suffix == ".plist":
        pairs = re.findall(r"<key>(\w+)</key>\s*<(?:real|integer)>([^<]*)", text)
    else:
        pairs = [
            (tag + name.replace("value", ""), value)
            for tag, attributes in re.findall(r"<(\w+) ([^>]*)>", text)
            for name, value in re.findall(r'(\w+)="([^"]*)"', attributes)
            if tag != "texture"
        ]
    return {key.lower(): float(value) for key, value in pairs}


def designer(path, random, dt=DT):
    settings, cocos = designer_settings(path), path.suffix == ".plist"
    flip = settings.get("ycoordflipped", 1) if cocos else 1

    def get(name):
        return settings.get(name.lower(), 0.0)

    def born(n):
        def vary(name, variance=None):
            return get(name) + get(variance or name + "variance") * random.uniform(-1, 1, n)

        def look(which, size):
            channels = [vary(f"{which}color{c}", f"{which}colorvariance{c}") for c in FIELDS[4:]]
            turn = vary("rotation" + which.replace("finish", "end")) * (-1 if cocos else 1)
            return np.column_stack([size, turn, *(np.clip(channels, 0, 1) if cocos else channels)])

        size, end = (np.maximum(vary(f"{w}particlesize"), 0) for w in ("start", "finish"))
        heading = np.exp(1j * np.radians(vary("angle")))
        box = [get(f"sourcepositionvariance{axis}") * random.uniform(-1, 1, n) for axis in "xy"]
        radius = vary("maxradius")
        return {
            "age": np.zeros(n),
            "life": life + get("particlelifespanvariance") * random.uniform(-1, 1, n),
            "p": box[0] + 1j * box[1],
            "v": heading * vary("speed"),
            "push": vary("radialacceleration", "radialaccelvariance")
            + 1j * vary("tangentialacceleration", "tangentialaccelvariance"),
            "heading": heading,
            "turn": np.radians(vary("rotatepersecond")),
            "r0": radius,
            "r1": radius if cocos and get("minradius") == -1 else vary("minradius"),
            "start": look("start", size),
            "end": look("finish", size if cocos and get("finishparticlesize") == -1 else end),
        }

    most, life = int(get("maxparticles")), max(get("particlelifespan"), 1e-9 if cocos else 0.01)
    rate = get("emissionrate") or (most - (not cocos)) / life
    duration, owed, live = settings.get("duration", -1), float(not cocos), born(0)
    for frame in itertools.count():
        free, count = most - len(live["age"]), 0
        if duration < 0 or frame * dt < duration - 1e-6:
            owed += rate * dt * (free > 0)
            count = int(min(free, owed))
            owed = owed - count if cocos else owed % 1
        share = np.ones(count) if cocos else np.minimum((owed + np.arange(count)) / rate / dt, 1)
        step = np.append(np.ones(len(live["age"])), share) * dt
        if count:
            new = born(count)
            live = {name: np.concatenate([live[name], new[name]]) for name in live}
        live["age"] += step
        outward = live["p"] / np.maximum(abs(live["p"]), 0.01)
        live["v"] += step * (get("gravityx") + 1j * get("gravityy") + outward * live["push"])
        live["p"] += step * live["v"] * flip
        live = {name: column[live["age"] < live["life"]] for name, column in live.items()}
        if frame + 1 not in _REPORTED:
            continue
        u, p = live["age"] / live["life"], live["p"]
        if get("emittertype"):
            radius = live["r0"] + (live["r1"] - live["r0"]) * u
            p = -radius * live["heading"] * np.exp(1j * live["turn"] * live["age"])
            p = p.real + 1j * p.imag * flip
        looks = live["start"] + (live["end"] - live["start"]) * u[:, None]
        yield np.column_stack([p.real, p.imag, looks[:, :2], np.clip(looks[:, 2:], 0, 1)])


def libgdx_emitters(path):
    emitters = []
    for line in map(str.strip, path.read_text().splitlines()):
        if line == "- Delay -":
            emitters.append({})
        if line.startswith("- "):
            section = emitters[-1][line.strip("- ").replace("X Scale", "Scale")] = {}
        elif ": " in line:
            key, value = line.split(": ")
            section[key] = float(value) if value[0] in "-0123456789" else value
    return emitters


class _Quantity:
    def __init__(self, section, random):
        self.section, self.random = section, random
        self.active = section.get("active") != "false"
        self.times = self.series("timeline") or [0]
        self.changes, self.shares = len(self.times) > 1, self.series("scaling") or [1]

    def series(self, name):
        return [value for key, value in self.section.items() if re.fullmatch(name + r"\d+", key)]

    def draw(self, n=None):
        """A base and a rise, as one complex number."""
        low, high = (
            np.interp(
                self.random.random(n), [0, 1], [self.section.get(k + e, 0) for e in ("Min", "Max")]
            )
            for k in ("low", "high")
        )
        return low + 1j * (high if self.section.get("relative") == "true" else high - low)

    def at(self, drawn, t):
        return drawn.real + drawn.imag * np.interp(t, self.times, self.shares)


def libgdx(sections, random, dt=DT):
    q = {title: _Quantity(section, random) for title, section in sections.items()}
    on = {name for name, value in sections["Options"].items() if value == "true"}
    own = ("Scale", "Velocity", "Angle", "Rotation", "Wind", "Gravity", "Transparency")
    shared = ("Delay", "Duration", "Emission", "Life", "Life Offset", "Spawn Width", "Spawn Height")
    shape, least, most = sections["Spawn Shape"], *sections["Count"].values()

    def velocity(live):
        u, names = live["age"] / live["life"], ("Velocity", "Angle", "Wind", "Gravity")
        value = {name: q[name].at(live[name], u) for name in names}
        launch = value["Velocity"] * np.exp(1j * np.radians(value["Angle"]))
        return (launch + value["Wind"] + 1j * value["Gravity"]) * q["Velocity"].active

    def born(n, e):
        life, offset = (
            q[name].at(
                q[name].draw(n) if sections[name].get("independent") == "true" else cycle[name], e
            )
            + np.zeros(n)
            for name in ("Life", "Life Offset")
        )
        new = {name: q[name].draw(n) for name in own}
        w, h = (q[name].at(cycle[name], e) for name in shared[-2:])
        a, b = random.random((2, n))
        if shape["shape"] == "ellipse" and shape["edges"] == "true":
            angle = {"both": 360, "top": -179, "bottom": 179}[shape["side"]] * a
            spot = np.exp(1j * np.radians(angle)) / 2
            if q["Velocity"].active and not q["Angle"].changes:
                new["Angle"] = angle + 0j
        else:
            disc = np.sqrt(b) / 2 * np.exp(2j * np.pi * a) * bool(w and h)
            spots = {"point": 0j * a, "line": a + 1j * a, "square": a - 0.5 + 1j * (b - 0.5)}
            spot = spots.get(shape["shape"], disc)
        x, y = (
            q["X Offset"].draw(n).real + spot.real * w,
            q["Y Offset"].draw(n).real + spot.imag * h,
        )
        new |= {
            "life": np.maximum(life, 1e-3) / 1000,
            "age": np.clip(offset, 0, np.maximum(life - 1, 0)) / 1000,
        }
        return new | {"p": x + 1j * y + velocity(new) * new["age"]}

    def state(live):
        u = live["age"] / live["life"]
        size, _, angle, turn, _, _, alpha = (q[name].at(live[name], u) for name in own)
        if "aligned" in on and (q["Rotation"].changes or not q["Angle"].changes):
            set_at_birth = q["Rotation"].active and not q["Rotation"].changes
            turn = turn + angle * (q["Velocity"].active or set_at_birth)
        colors = np.reshape(q["Tint"].series("colors"), (-1, 3)).T
        tint = [np.interp(u, q["Tint"].times, channel) for channel in colors]
        return np.column_stack([live["p"].real, live["p"].imag, size, turn, *tint, alpha])

    cycle = {name: q[name].draw() for name in shared}
    live, waited, elapsed, owed, extra = born(0, 0), 0, 0, 0, int("continuous" not in on)
    for frame in itertools.count(1):
        count, duration = 0, cycle["Duration"].real / 1000
        if waited < cycle["Delay"].real / 1000 - 1e-9:
            waited += dt
        else:
            count, extra, emitting = extra, 0, elapsed < duration - 1e-9
            if not emitting and "continuous" in on:
                cycle = {name: q[name].draw() for name in shared}
                waited, elapsed, emitting = 0, elapsed - duration, True
            if emitting:
                elapsed += dt
                # It is time that builds up, to be paid for at the rate of the moment.
                owed += dt
                rate = q["Emission"].at(cycle["Emission"], elapsed / max(duration, dt))
                if rate > 0:
                    count, owed = count + int(owed * rate), owed % (1 / rate)
                count = max(count, least - len(live["age"]))
        if count := int(min(count, most - len(live["age"]))):
            new = born(count, elapsed / max(duration, 1e-9))
            live = {name: np.concatenate([live[name], new[name]]) for name in live}
        if frame in MOMENTS:
            yield state(live)
        live["age"] += dt
        live = {name: column[live["age"] < live["life"]] for name, column in live.items()}
        live["p"] += velocity(live) * dt
        if frame in MOMENTS:
            yield state(live)
