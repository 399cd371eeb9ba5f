"""A platformer with a scrolling camera, dust on landing, and sparks that bounce off the tiles.

The robot runs by itself until you press a key. Left and right move it; up or space jumps.
"""

import arcade
from arcade.key import LEFT, RIGHT, SPACE, UP

from motes import Bounce, Curve, Effect, Emitter, Glow, Gradient, Mask, Range, Rect, Trail, World

TILE = 48
LEVEL = [
    "#                                      #",
    "#                                      #",
    "#          ###            ####         #",
    "#                                      #",
    "#                  #               ##  #",
    "#     ##          ###     #       ###  #",
    "########################################",
]

DUST = Effect(
    Emitter(
        burst=16,
        shape=Rect(-12, 0, 24, 6),
        image="smoke",
        lifetime=Range(0.4, 0.8),
        angle=Range(0, 180),
        speed=Range(40, 190),
        drag=5,
        rotation=Range(0, 360),
        size=Curve(12, 42),
        color="wheat",
        alpha=Curve(0.6, 0),
    ),
    y_up=True,
)


class Game(arcade.Window):
    def __init__(self):
        super().__init__(960, 540, "motes in arcade", resizable=True)
        self.background_color = (22, 26, 46)
        self.level_camera = arcade.Camera2D()
        self.walls = arcade.SpriteList(use_spatial_hash=True)
        for row, line in enumerate(reversed(LEVEL)):
            for column in (column for column, mark in enumerate(line) if mark == "#"):
                x, y = (column + 0.5) * TILE, (row + 0.5) * TILE
                image = ":resources:images/tiles/stoneCenter.png"
                self.walls.append(arcade.Sprite(image, TILE / 128, x, y))
        robot = ":resources:images/animated_characters/robot/robot_idle.png"
        self.player = arcade.Sprite(robot, 0.6, 150, 200)
        self.physics = arcade.PhysicsEnginePlatformer(self.player, walls=self.walls)
        self.keys, self.automatic, self.direction = set(), True, 1

        self.world = World(y_up=True)
        self.sparks = self.world.add(
            Emitter(
                rate=90,
                lifetime=Range(1, 2.2),
                angle=Range(50, 130),
                speed=Range(150, 430),
                gravity=(0, -900),
                size=4,
                color=Gradient("white", "gold", "orangered"),
                alpha=Curve(1, 1, 0),
                blend="add",
                glow=Glow(),
                trail=Trail(0.07),
                behaviors=[Bounce(Mask(LEVEL, TILE, y_up=True), restitution=0.55, radius=2)],
            )
        )
        self.world.warm_up(DUST, self.sparks, target=self)

    def on_key_press(self, key, modifiers):
        self.keys.add(key)
        self.automatic = False

    def on_key_release(self, key, modifiers):
        self.keys.discard(key)

    def on_resize(self, width, height):
        self.level_camera.match_window()

    def move_player(self):
        player, was_standing = self.player, self.physics.can_jump()
        if not self.automatic:
            self.direction = (RIGHT in self.keys) - (LEFT in self.keys)
        elif not 2 * TILE < player.center_x < 37 * TILE:
            self.direction = 1 if player.center_x < 20 * TILE else -1
        player.change_x = 4 * self.direction
        if was_standing and (self.automatic or self.keys & {UP, SPACE}):
            player.change_y = 12
        self.physics.update()
        if self.physics.can_jump() and not was_standing:
            self.world.play(DUST, at=(player.center_x, player.bottom))

    def on_update(self, dt):
        self.move_player()
        self.level_camera.position = max(self.player.center_x, self.width / 2), self.height / 2
        self.sparks.position = self.player.center_x, self.player.top - 8
        self.world.update(dt)

    def on_draw(self):
        self.clear()
        with self.level_camera.activate():
            self.walls.draw()
            arcade.draw_sprite(self.player)
            self.world.draw(self)


Game().run()
