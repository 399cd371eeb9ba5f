"""Blend modes, against their textbook formulas, on opaque and transparent targets."""

import numpy as np
import pygame
import pytest
from render.scenes import ENGINES, Emitted, crowd, draw, picture, rgba, solid

from motes.images._blend import BLENDS, FACTORS
from motes.render._canvas import Canvas

pytestmark = pytest.mark.parametrize("native", ENGINES)

BEHIND = np.array([200, 100, 40]) / 255
TEXEL, TINT = np.array([255, 128, 204, 153]), np.array([102, 255, 200])
COLOR = TEXEL[:3] * TINT / 255**2


def blended(blend, native, size=4):
    sprite = Emitted(
        solid(4, color=TEXEL), x=2, y=2, color=rgba(*TINT), alpha=0.5, blend=blend, size=size
    )
    return picture(sprite, background=(200, 100, 40), native=native)[1, 1]


def transparent(kind):
    return Canvas(20, 20) if kind == "canvas" else pygame.Surface((20, 20), pygame.SRCALPHA)


def pixels_of(target):
    if isinstance(target, Canvas):
        return target.to_array().astype(int)
    return (
        np.frombuffer(pygame.image.tobytes(target, "RGBA"), np.uint8).reshape(20, 20, 4).astype(int)
    )


@pytest.mark.parametrize("size", [4, 5.5])
@pytest.mark.parametrize("blend", BLENDS)
def test_named_blends(native, blend, size):
    full = {"alpha": COLOR, "add": BEHIND + COLOR, "multiply": BEHIND * COLOR}
    full["screen"] = 1 - (1 - BEHIND) * (1 - COLOR)
    expected = BEHIND + (full[blend] - BEHIND) * 0.6 * 0.5
    assert blended(blend, native, size) == pytest.approx([*expected * 255, 255], abs=1)


@pytest.mark.parametrize(
    ("first", "second"), list(zip(FACTORS, FACTORS[3:] + FACTORS[:3], strict=True))
)
def test_pairs_of_factors(native, first, second):
    source = COLOR * 0.6  # premultiplied by the texel's alpha, and not by the particle's
    factors = {"src_color": source, "src_alpha": 0.3, "dst_color": BEHIND, "dst_alpha": 1}
    factors |= {f"one_minus_{name}": 1 - value for name, value in factors.items()}
    factors |= {"zero": 0, "one": 1}
    expected = np.minimum(source * factors[first] + BEHIND * factors[second], 1)
    assert blended(f"{first}/{second}", native) == pytest.approx([*expected * 255, 255], abs=1)


def test_a_pair_of_factors_touches_the_whole_quad_even_at_zero_alpha(native):
    sprite = Emitted(solid(4, color=(0, 0, 0, 0)), x=4, y=4, alpha=0, blend="dst_alpha/dst_color")
    drawn = picture(sprite, background=(128, 128, 128), native=native)[..., 0]
    assert (drawn[2:6, 2:6] == 64).all()
    assert (drawn == 128).sum() == 400 - 16


@pytest.mark.parametrize("size", [16, 7.3])
def test_soft_white_on_white_leaves_no_fringe(native, size):
    image = np.array(Emitted("dot", x=0, y=0).look.sprite.frames[0])
    image[image[..., 3] == 0] = 0  # black where it is transparent, as many editors save it
    columns = crowd(np.random.default_rng(0), 40, (20, 20)) | {"color": -1}
    assert (
        picture(Emitted(image, **columns, size=size), background="white", native=native).min()
        == 255
    )


@pytest.mark.parametrize("kind", ["canvas", "surface"])
class TestTransparentTargets:
    @pytest.mark.parametrize("blend", ["add", "screen"])
    def test_light_gets_the_least_alpha_that_shows_it(self, native, kind, blend):
        colors = [rgba(128, 64, 0), rgba(0, 0, 0)]
        lights = Emitted(solid(4), x=[4, 12], y=4, color=colors, blend=blend)
        drawn = pixels_of(draw(transparent(kind), lights, native=native))
        rounded_to_variants = kind == "surface" and not native
        assert drawn[4, 4] == pytest.approx([255, 128, 0, 128], abs=4 if rounded_to_variants else 1)
        assert drawn[4, 12, 3] == 0

    def test_soft_edges_keep_their_colour(self, native, kind):
        dot = Emitted("dot", x=10.3, y=9.6, color=rgba(255, 0, 255), alpha=0.5)
        drawn = pixels_of(draw(transparent(kind), dot, native=native))
        assert (drawn[drawn[..., 3] > 0][:, :3] == (255, 0, 255)).all()
        assert drawn[..., 3].max() == pytest.approx(127, abs=3)

    def test_one_translucent_sprite_over_another(self, native, kind):
        pair = Emitted(solid(4), x=4, y=4, color=[rgba(255, 0, 0), rgba(0, 0, 255)], alpha=0.5)
        drawn = pixels_of(draw(transparent(kind), pair, native=native))
        assert drawn[4, 4] == pytest.approx([85, 0, 170, 191], abs=3)

    def test_multiplying_nothing_shows_the_particle(self, native, kind):
        shade = Emitted(solid(4), x=4, y=4, color=rgba(100, 50, 0), alpha=0.8, blend="multiply")
        drawn = pixels_of(draw(transparent(kind), shade, native=native))
        assert drawn[4, 4] == pytest.approx([100, 50, 0, 204], abs=1)

    def test_a_pair_of_factors_covers_what_it_hides(self, native, kind):
        image = solid(4, color=(200, 100, 0, 204))
        over = Emitted(image, x=4, y=4, blend="one/one_minus_src_alpha")
        drawn = pixels_of(draw(transparent(kind), over, native=native))
        assert drawn[4, 4] == pytest.approx([200, 100, 0, 204], abs=1)
