from playground import pointer

from motes import Behavior, Curve, Emitter, Gradient, Range, Vec2
from motes.math import sin


class Swirl(Behavior):
    def spawn(self, p):
        arm = p.id % 3 * 120 + p.time * 110
        p.velocity = Vec2.from_angle(arm + p.random() ** 3 * 70, 170)

    def update(self, p, dt):
        inward = Vec2(*pointer.position) - p.position
        p.accelerate(inward.with_length(25))
        p.accelerate(inward.rotate(90) * 0.1 * sin(p.age * 5))


effect = Emitter(
    rate=15_000,
    lifetime=Range(2, 4.5),
    drag=Range(0.05, 0.5),
    size=Range(1.5, 4),
    color=Gradient("gold", "deeppink", "royalblue", "cyan"),
    alpha=Curve(0.2, 0.8, 0.8, 0),
    blend="add",
    behaviors=[Swirl()],
)
