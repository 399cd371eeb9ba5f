from playground import pointer

from motes import Behavior, Curve, Emitter, Gradient, Range, Ring, Vec2


class Swirl(Behavior):
    def update(self, p, dt):
        inward = Vec2(*pointer.position) - p.position
        p.accelerate(inward.with_length(420))
        if inward.length() < 90:  # too close: fling it sideways
            p.accelerate(inward.rotate(90) * 14)


effect = Emitter(
    rate=12_000,
    shape=Ring((0, 0), 170, 200),
    lifetime=Range(2, 4),
    speed=110,
    angle=Range(-25, 25),
    drag=0.35,
    size=Range(1.5, 4),
    color=Gradient("deepskyblue", "blueviolet", "tomato"),
    alpha=Curve(0, 0.7, 0.6, 0),
    blend="add",
    behaviors=[Swirl()],
)
