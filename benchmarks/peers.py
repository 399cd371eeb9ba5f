"""Other particle libraries, updating the reference bursts. Each is imported only when used."""

import os
from typing import Any

from benchmarks.workload import BURST, DT, GRAVITY, LIFE, SPEED, Contender, burst_places


class Arcade(Contender):
    def __init__(self, live: int) -> None:
        os.environ.setdefault("ARCADE_HEADLESS", "True")
        import arcade.math
        import arcade.particles

        self.arcade, self.places = arcade, burst_places(live)
        self.texture = arcade.make_soft_circle_texture(3, (255, 255, 255, 255))
        self.emitters: list[arcade.particles.Emitter] = []

    def particle(self, emitter: object) -> object:
        def fall(particle: Any) -> None:
            particle.change_y -= GRAVITY * DT * DT

        velocity = self.arcade.math.rand_in_circle((0, 0), SPEED * DT)
        return self.arcade.particles.FadeParticle(
            self.texture, velocity, LIFE, mutation_callback=fall
        )

    def update(self) -> None:
        particles = self.arcade.particles
        for place in next(self.places):
            self.emitters.append(
                particles.Emitter(place, particles.EmitBurst(BURST), self.particle)
            )
        for emitter in self.emitters:
            emitter.update(DT)
        self.emitters = [emitter for emitter in self.emitters if not emitter.can_reap()]


class Lepton(Contender):
    def __init__(self, live: int) -> None:
        from lepton import Particle, ParticleGroup, ParticleSystem, controller, domain, emitter

        fade = controller.Fader(fade_out_start=0, fade_out_end=LIFE)
        motion = controller.Gravity((0, GRAVITY, 0)), controller.Movement()
        self.system, self.places = ParticleSystem(), burst_places(live)
        self.group = ParticleGroup((*motion, fade, controller.Lifetime(LIFE)), system=self.system)
        velocity = domain.Disc((0, 0, 0), (0, 0, 1), SPEED)
        self.emitter = emitter.StaticEmitter(template=Particle(), velocity=velocity)

    def update(self) -> None:
        for x, y in next(self.places):
            self.emitter.template.position = (x, y, 0)
            self.emitter.emit(BURST, self.group)
        self.system.update(DT)
