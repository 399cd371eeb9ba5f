"""A bullet-hell level. The ship follows the mouse; hold a button or the space bar to fire.

Ships are ordinary pygame sprites. Every shot, bullet, missile and gem is a particle. Only the
white point in the middle of your ship can be hit, and near misses score.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import pygame

from motes import (  # isort: skip
    AlignToVelocity, Camera, Choice, Circle, Curve, Effect, Emitter, Events, Field, Gradient, Kill,
    Mote, Param, Range, Rect, Seek, Sensor, Sketch, StandardParticle, SubEmitter, Targets, Trail,
    Vec2, World,
)  # fmt: skip

WIDTH, HEIGHT = 960, 540
SCROLL = 50  # px/s
TOP_SPEED = 520  # px/s, of the player's ship
STARS, UNDER_SHIPS, OVER_SHIPS = -2, -1, range(3)  # layers
COLORS = ("#ff3d8b", "#ff7828", "#a064ff", "#28e6b4")
PINK, ORANGE, VIOLET, MINT = range(4)  # the frames of a bullet's image


# What bullets do


class Hunter(StandardParticle):
    """A bullet that stops, turns to the player, and darts."""

    prey = Param(type=object)

    def update(self, p: Mote, dt: float) -> None:
        super().update(p, dt)
        aim = (self.prey.position - p.position).angle
        if p.age < 1.4:
            p.accelerate(p.velocity * -2.5)
            if p.age > 0.7:
                p.rotation += ((aim - p.rotation + 180) % 360 - 180) * 10 * dt
        if p.at(1.4):
            p.velocity = Vec2.from_angle(p.rotation, 270)


class Shell(StandardParticle):
    """A bullet that bursts into a ring of smaller ones, which may burst in their turn."""

    splits = Field(2)

    def update(self, p: Mote, dt: float) -> None:
        super().update(p, dt)
        if p.splits > 0 and p.at(1.2):
            ring = [p.velocity.angle + 30 + 60 * k for k in range(6)]
            p.split(6, angle=ring, speed=85, size=p.size * 0.68, splits=p.splits - 1)
            p.kill()


class Shot(StandardParticle):
    """Whatever the player fires."""

    damage = Field(1)


class Gem(StandardParticle):
    """A pickup, which drifts until the ship comes near and then flies to it."""

    ship = Param(type=object)

    def update(self, p: Mote, dt: float) -> None:
        super().update(p, dt)
        way = self.ship.position - p.midpoint
        if self.ship.lives > 0 and way.length() < 170 + self.ship.magnet:
            p.accelerate(way.with_length(2600) - p.velocity * 3)


# The ships


class Ship(pygame.sprite.Sprite):
    """A sprite with an exact position. motes reads its `rect`, and its `radius` as a circle."""

    image: pygame.Surface
    rect: pygame.Rect
    outline: ClassVar[Sequence[tuple[float, float]]]  # one side, from the nose to the tail
    color: ClassVar[str]
    radius: ClassVar[int]

    def __init__(self, position: Vec2) -> None:
        super().__init__()
        self.image = paint_ship(self.outline, self.color)
        self.rect = self.image.get_rect()
        self.position = position
        self.move(position)

    def move(self, position: Vec2) -> None:
        self.previous, self.position = self.position, position
        self.rect.center = round(position.x), round(position.y)


class Fighter(Ship):
    """The player's ship."""

    outline = ((26, 0), (4, 7), (-10, 20), (-20, 20), (-12, 7), (-16, 0))
    color, radius = "#46c8ff", 3
    lives, shield, magnet = 5, 0.0, 0.0  # the shield in seconds, the magnet in px


class Enemy(Ship):
    """A ship that flies in from the right, holds its place on the screen, and leaves."""

    hp: int
    reload: ClassVar[float]  # seconds between volleys
    post: ClassVar[float] = 760  # px from the left of the screen
    stay: ClassVar[float] = 9  # seconds

    def __init__(self, game: Shooter, y: float) -> None:
        super().__init__(Vec2(game.view.x + WIDTH + 100, y))
        self.game, self.lane, self.age, self.volleys, self.flash = game, y, 0.0, 0, 0.0
        self.worth = self.hp

    def update(self, dt: float) -> None:
        self.age += dt
        self.flash -= dt
        x, y = self.route(self.age)
        self.move(Vec2(self.game.view.x + x, y))
        if x < -100:
            self.kill()
        elif self.age > 1.2 + self.volleys * self.reload and x > 300:
            self.fire((self.game.player.position - self.position).angle)
            self.volleys += 1

    def route(self, t: float) -> tuple[float, float]:
        """Where it is on the screen, `t` seconds after it came."""
        arriving = (WIDTH + 100 - self.post) * math.exp(-2 * t)
        leaving = 60 * max(t - self.stay, 0) ** 2
        return self.post + arriving - leaving, self.lane + 26 * math.sin(t * 0.9)

    def fire(self, aim: float) -> None:
        """One volley. `aim` is the angle to the player."""
        self.game.bullets.emit(1, at=self.position, angle=aim, speed=190, frame=PINK)

    def fan(self, aim: float, count: int, spread: float, speed: float) -> None:
        angles = aim + np.linspace(-spread, spread, count)
        self.game.bullets.emit(count, at=self.position, angle=angles, speed=speed, frame=ORANGE)

    def ring(self, emitter: Emitter, count: int, turn: float, **values: Any) -> None:
        angles = turn + np.arange(count) * 360 / count
        emitter.emit(count, at=self.position, angle=angles, rotation=angles, **values)


class Drone(Enemy):
    """An enemy that weaves across the screen."""

    outline = ((-18, 0), (2, 6), (-4, 15), (14, 11), (9, 0))
    color, radius, hp, reload = COLORS[PINK], 17, 3, 1.6

    def route(self, t: float) -> tuple[float, float]:
        return WIDTH + 40 - 170 * t, self.lane + 60 * math.sin(t * 2)


class Gunship(Enemy):
    """An enemy that fires fans at the player."""

    outline = ((-20, 0), (-12, 10), (-36, 19), (2, 30), (24, 20), (14, 8), (22, 0))
    color, radius, hp, reload = COLORS[ORANGE], 29, 45, 1.3

    def fire(self, aim: float) -> None:
        for speed in (150, 170, 190):
            self.fan(aim, 5, 32, speed)


class Spinner(Enemy):
    """An enemy that winds out a spiral."""

    outline = ((-34, 0), (-12, 12), (0, 34), (12, 12), (34, 0))
    color, radius, hp, reload, post = COLORS[VIOLET], 27, 80, 0.1, 680

    def fire(self, aim: float) -> None:
        self.ring(self.game.bullets, 4, self.volleys * 11, speed=125, frame=VIOLET)


class Trapper(Enemy):
    """An enemy that lays rings of hunters."""

    outline = ((-10, 0), (-32, 12), (-14, 27), (12, 25), (26, 0))
    color, radius, hp, reload = COLORS[MINT], 27, 55, 2.2

    def fire(self, aim: float) -> None:
        self.ring(self.game.hunters, 16, aim, speed=300)


class Boss(Enemy):
    """The last enemy, which changes its pattern as it is worn down."""

    outline = ((-46, 0), (-30, 20), (-84, 38), (-26, 50), (-44, 84), (26, 66), (62, 30), (40, 14),
               (54, 0))  # fmt: skip
    color, radius, hp, reload, stay = COLORS[PINK], 60, 1200, 0.1, math.inf

    def fire(self, aim: float) -> None:
        game, beat, health = self.game, self.volleys, self.hp / self.worth
        if health > 0.65:  # two spirals, wound against each other
            self.ring(game.bullets, 5, beat * 7, speed=135, frame=PINK)
            self.ring(game.bullets, 5, beat * -7, speed=135, frame=VIOLET)
        elif health > 0.35:
            if beat % 20 == 0:
                game.shells.emit(3, at=self.position, angle=[aim - 45, aim, aim + 45], speed=210)
            if beat % 20 == 10:
                self.ring(game.hunters, 28, aim, speed=420)
        else:  # a flower that sways, and fans through its gaps
            sway = 50 * math.sin(beat / 9)
            self.ring(game.bullets, 12, sway, speed=150, frame=(PINK, VIOLET)[beat // 6 % 2])
            if beat % 16 == 0:
                self.fan(aim, 7, 24, 230)


def swarm(start: float, y: float) -> list[tuple[float, type[Enemy], float]]:
    return [(start + 0.3 * k, Drone, y) for k in range(6)]


# Seconds from the start, who comes, and at what height.
LEVEL: list[tuple[float, type[Enemy], float]] = [
    *swarm(1, 170), *swarm(3.5, 370), (6, Gunship, 270), *swarm(9, 110), (11, Spinner, 300),
    *swarm(15, 430), (17, Trapper, 150), (18, Trapper, 390), *swarm(22, 270), (25, Spinner, 140),
    (25, Spinner, 400), (28, Gunship, 270), *swarm(32, 120), *swarm(33, 420), (39, Boss, 270),
]  # fmt: skip
BOSS_TIME = LEVEL[-1][0]


# The game


class Shooter(Sketch):
    """A bullet-hell level, in which ships are sprites and all that they fire is particles."""

    size = (WIDTH, HEIGHT)
    background = None

    def setup(self) -> None:
        self.font, self.backdrop = pygame.font.Font(None, 26), paint_backdrop()
        self.view = Rect(0, 0, WIDTH, HEIGHT)  # what the camera sees of the world
        self.arena = Rect(-40, -40, WIDTH + 80, HEIGHT + 80)  # where bullets live
        self.player = Fighter(Vec2(160, HEIGHT / 2))
        self.hull = Targets([self.player])
        self.near_miss = Circle(self.player.position, 22)
        self.enemies: pygame.sprite.Group[Any] = pygame.sprite.Group()
        self.add_weapons()
        self.add_bullets()
        self.add_scenery()
        self.blast = blast()
        self.world.warm_up(self.blast, *self.world.emitters, target=self.backdrop)
        self.restart()

    def add_weapons(self) -> None:
        foes, leave = Targets(self.enemies), Kill(self.arena, inside=True)
        sparks = Emitter(
            angle=Range(-55, 55), speed=Range(80, 380), drag=6, lifetime=Range(0.15, 0.4),
            size=Curve(7, 1), color=Gradient("white", "#46c8ff"), blend="add",
        )  # fmt: skip
        strike = [Kill(foes, radius=4), SubEmitter(sparks, on="contact", count=5, aim="normal")]
        self.shots = self.world.add(Emitter(
            Shot, speed=950, image="spark", size=46, height=13, color="#8cdcff", blend="add",
            behaviors=[*strike, leave, AlignToVelocity()], on_contact=self.hurt_enemies,
            layer=UNDER_SHIPS,
        ))  # fmt: skip
        self.missiles = self.world.add(Emitter(
            Shot, speed=430, lifetime=2.5, image="orb", size=24, color="#78b4ff", blend="add",
            trail=Trail(0.35, 12), behaviors=[Seek(foes, turn_rate=260), *strike],
            on_contact=self.hurt_enemies, layer=UNDER_SHIPS,
        ))  # fmt: skip
        self.gems = self.world.add(Emitter(
            Gem, ship=self.player, speed=Range(40, 260), drag=2, lifetime=14, image="star",
            size=Curve(20, 30, 20, seconds=0.7, repeat=True), spin=90, color="#ffe678",
            blend="add", behaviors=[Kill(self.hull, radius=18)], on_contact=self.collect,
            layer=UNDER_SHIPS,
        ))  # fmt: skip

    def add_bullets(self) -> None:
        rules = [
            Kill(self.hull, radius=3), Sensor([self.near_miss]), Kill(self.arena, inside=True),
        ]  # fmt: skip
        common: dict[str, Any] = {
            "lifetime": None, "behaviors": rules, "on_contact": self.hurt_player, "layer": 2,
        }  # fmt: skip
        balls = [paint_bullet(color) for color in COLORS]
        self.bullets = self.world.add(Emitter(image=balls, size=26, frame=PINK, **common))
        self.shells = self.world.add(Emitter(Shell, image=balls[ORANGE], size=52, **common))
        self.hunters = self.world.add(
            Emitter(Hunter, prey=self.player, image=balls[MINT], size=40, height=17, **common)
        )

    def add_scenery(self) -> None:
        self.stars = self.world.add(Emitter(
            shape=Rect(0, 0, WIDTH + SCROLL * BOSS_TIME, HEIGHT), minimum=700,
            lifetime=Range(3, 9), size=Choice(2, 3, 5, weights=(6, 3, 1)), alpha=Curve(0, 1, 1, 0),
            color=Choice("white", "#a0c8ff", "#ffd2b4"), prewarm=2, layer=STARS,
        ))  # fmt: skip
        self.exhaust = self.world.add(Emitter(
            rate=160, angle=Range(174, 186), speed=Range(160, 300), lifetime=Range(0.15, 0.3),
            size=Curve(15, 3), color=Gradient("#c8f0ff", "#2878ff", "#501eb4"),
            alpha=Curve(0.7, 0), blend="add", layer=UNDER_SHIPS,
        ))  # fmt: skip
        self.glitter = self.world.add(Emitter(
            speed=Range(20, 120), lifetime=0.4, image="star", size=Curve(18, 0), blend="add"
        ))  # fmt: skip

    def restart(self) -> None:
        self.world.clear()
        self.enemies.empty()
        self.waiting = sorted(LEVEL, key=lambda entry: entry[0])
        self.time = self.next_shot = self.next_missile = 0.0
        self.score = self.collected = self.kills = 0
        self.outcome = ""
        self.view.x = self.previous_scroll = self.shake = 0.0
        self.player.lives, self.player.shield, self.player.magnet = Fighter.lives, 1.0, 0.0
        self.player.move(Vec2(160, HEIGHT / 2))
        self.exhaust.follow(self.player, offset=(-14, 0)).start()

    def on_key_down(self, key: str) -> None:
        if key == "r":
            self.restart()

    def update(self, dt: float) -> None:
        self.time += dt
        self.shake *= 0.9
        self.previous_scroll, self.view.x = self.view.x, SCROLL * min(self.time, BOSS_TIME)
        self.arena.x = self.view.x - 40
        while self.waiting and self.waiting[0][0] <= self.time:
            _, kind, y = self.waiting.pop(0)
            self.enemies.add(kind(self, y))
        self.enemies.update(dt)
        if self.player.lives > 0:
            self.fly(dt)
            if self.buttons or "space" in self.keys:
                self.shoot()

    def fly(self, dt: float) -> None:
        player = self.player
        player.shield -= dt
        x, y = min(max(self.mouse.x, 20), WIDTH - 20), min(max(self.mouse.y, 20), HEIGHT - 20)
        way = Vec2(self.view.x + x, y) - player.position
        player.move(player.position + way.limit(TOP_SPEED * dt))
        self.near_miss.center = player.position

    def shoot(self) -> None:
        """Gems add to the guns, and make missiles come sooner."""
        power, nose = min(self.collected // 25, 3), self.player.position + Vec2(22, 0)
        if self.time >= self.next_shot:
            self.next_shot = self.time + 0.09
            sides = np.arange(2 + power) - (1 + power) / 2
            self.shots.emit(len(sides), at=nose, y=nose.y + sides * 9, angle=sides * 2)
        if self.time >= self.next_missile:
            self.next_missile = self.time + 0.9 - 0.15 * power
            self.missiles.emit(2, at=self.player.position, angle=[-100, 100], damage=3)

    def hurt_enemies(self, events: Events) -> None:
        for event in events:
            enemy = event.target  # None for a shot that left the arena
            if enemy is not None and enemy.alive():
                enemy.hp -= event.damage
                enemy.flash = 0.03
                if enemy.hp <= 0:
                    self.destroy(enemy)

    def destroy(self, enemy: Enemy) -> None:
        enemy.kill()
        self.kills += 1
        self.score += 10 * enemy.worth
        self.explode(enemy.position, enemy.radius / 24)
        self.gems.emit(min(2 + enemy.worth // 5, 80), at=enemy.position)
        if isinstance(enemy, Boss) and not self.outcome:
            self.outcome, self.player.magnet = "You win!", WIDTH
            self.cancel_bullets(into=self.gems)

    def hurt_player(self, events: Events) -> None:
        player = self.player
        for event in events:
            if event.target is self.near_miss and player.lives > 0:
                self.score += 5
                self.glitter.emit(3, at=event.point)
            elif event.target is player and player.shield <= 0 and not self.outcome:
                player.lives, player.shield = player.lives - 1, 2.0
                self.explode(player.position, 1.3)
                self.cancel_bullets(into=self.glitter)
                if player.lives == 0:
                    self.outcome = "Game over."
                    self.exhaust.stop()

    def collect(self, events: Events) -> None:
        if self.player.lives > 0:
            self.collected += len(events)
            self.score += 20 * len(events)
            self.glitter.emit(len(events), at=events.point, tint="gold")

    def cancel_bullets(self, into: Emitter) -> None:
        for emitter in (self.bullets, self.shells, self.hunters):
            bullets = emitter.particles
            into.emit(len(bullets), x=bullets.x, y=bullets.y)
            emitter.clear()

    def explode(self, position: Vec2, scale: float) -> None:
        self.world.play(self.blast, at=position, scale=scale, time_scale=scale**-0.7)
        self.shake = max(self.shake, 3 * scale**2)

    def draw(self, screen: pygame.Surface) -> None:
        scroll = self.previous_scroll + (self.view.x - self.previous_scroll) * self.fraction
        camera = Camera(Vec2(scroll, 0) + Vec2.from_angle(self.time * 7000, self.shake))
        screen.blit(self.backdrop, (-scroll * 0.1, 0))
        self.world.draw(screen, Camera(camera.offset * 0.5), layers=STARS)
        self.world.draw(screen, camera, layers=UNDER_SHIPS)
        for enemy in self.enemies:
            self.draw_ship(screen, camera, enemy, lit=enemy.flash > 0)
        if self.player.lives > 0:
            blinking = self.player.shield > 0 and self.time % 0.2 < 0.1
            middle = self.draw_ship(screen, camera, self.player, lit=blinking)
            pygame.draw.circle(screen, "white", middle, self.player.radius + 1)
        self.world.draw(screen, camera, layers=OVER_SHIPS)
        self.draw_status(screen)

    def draw_ship(self, screen: pygame.Surface, camera: Camera, ship: Ship, lit: bool) -> Vec2:
        middle = ship.previous.lerp(ship.position, self.fraction) - camera.offset
        corner = middle - Vec2(*ship.rect.size) / 2
        screen.blit(ship.image, corner)
        if lit:
            screen.blit(ship.image.premul_alpha(), corner, special_flags=pygame.BLEND_RGB_ADD)
        return middle

    def draw_status(self, screen: pygame.Surface) -> None:
        screen.blit(self.font.render(f"{self.score:07}", True, "white"), (16, 14))
        for life in range(self.player.lives):
            pygame.draw.circle(screen, Fighter.color, (22 + 16 * life, 46), 5)
        for boss in self.enemies:
            if isinstance(boss, Boss):
                screen.fill("#3c1e3c", (280, 20, 400, 5))
                screen.fill(boss.color, (280, 20, 400 * boss.hp / boss.worth, 5))
        hint = "Move the mouse, and hold a button to fire." if self.time < 4 else ""
        message = f"{self.outcome} Press R to play again." if self.outcome else hint
        text = self.font.render(message, True, "white")
        screen.blit(text, text.get_rect(center=(WIDTH // 2, HEIGHT - 60)))


# The art


def blast() -> Effect:
    fire = Gradient("#fff0c8", "#ff9632", "#e6326e", "#461478")
    return Effect(
        Emitter(burst=1, lifetime=0.35, image="glow", size=Curve(160, 260), color=fire,
                alpha=Curve(1, 0, ease="out"), blend="add"),
        Emitter(burst=1, lifetime=0.4, image="ring", size=Curve(20, 190, ease="out"), color=fire,
                alpha=Curve(0.8, 0), blend="add"),
        Emitter(burst=18, lifetime=Range(0.4, 0.8), speed=Range(30, 200), drag=4, image="smoke",
                size=Curve(26, 60), rotation=Range(0, 360), color=fire, alpha=Curve(0.9, 0),
                blend="add"),
        Emitter(burst=40, lifetime=Range(0.3, 0.9), speed=Range(120, 520), drag=3.5,
                size=Curve(4, 1), color=fire, trail=Trail(0.08, 2), blend="add"),
    )  # fmt: skip


def paint_ship(outline: Sequence[tuple[float, float]], color: str) -> pygame.Surface:
    """A faceted hull with lit edges, painted four times too large and shrunk to smooth it."""
    hull = [Vec2(x, y) for x, y in outline] + [Vec2(x, -y) for x, y in outline[-2:0:-1]]
    side = 2 * math.ceil(max(corner.length() for corner in hull)) + 4
    image, middle = pygame.Surface((4 * side, 4 * side), pygame.SRCALPHA), Vec2(side, side) * 2
    light, corners = pygame.Color(color), [middle + corner * 4 for corner in hull]
    for a, b in zip(corners, corners[1:] + corners[:1], strict=True):
        facing = (b - a).normalize().dot((0.9, -0.4))
        shade = pygame.Color("#100c24").lerp(light, 0.3 + 0.22 * facing)
        pygame.draw.polygon(image, shade, [middle, a, b])
    pygame.draw.polygon(image, light.lerp("white", 0.25), corners, 7)
    pygame.draw.polygon(image, light, [middle.lerp(corner, 0.36) for corner in corners])
    pygame.draw.circle(image, light.lerp("white", 0.75), middle, side * 0.22)
    return pygame.transform.smoothscale(image, (side, side))


def paint_bullet(color: str) -> Any:
    """A white heart in a coloured rim and a halo, as an RGBA array."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, 48)] * 2)
    distance = np.hypot(x, y)
    rgb = [np.interp(distance, (0.24, 0.42), (255, part)) for part in pygame.Color(color)[:3]]
    alpha = np.interp(distance, (0.48, 0.56, 0.75, 1), (255, 90, 28, 0))
    return np.dstack([*rgb, alpha]).astype(np.uint8)


def paint_backdrop() -> pygame.Surface:
    """A nebula, made of particles and painted once."""
    image = pygame.Surface((WIDTH + 240, HEIGHT), depth=32)
    image.fill("#070616")
    world = World(seed=3)
    clouds = world.add(Emitter(
        image="smoke", size=Range(120, 420), rotation=Range(0, 360), alpha=Range(0.03, 0.09),
        shape=Circle((0, 0), 110), blend="add",
    ))  # fmt: skip
    for k, tint in enumerate(("#143c8c", "#1e28a0", "#501e96", "#821e6e", "#3c1e8c", "#0f5078")):
        for x in (k * 220, k * 220 + 110):
            clouds.emit(9, at=(x, 470 - x * 0.33 + 50 * math.sin(x)), tint=tint)
    world.draw(image)
    return image


if __name__ == "__main__":
    Shooter().run()
