"""Grids in effect files, in the editor and in exports."""

from pathlib import Path

import numpy as np
import pytest
from grids.scenes import Forage, foragers, scent, state_of
from PIL import Image

import motes
from motes import Behavior, Effect, Emitter, Gradient, Grid, World
from motes.editor.model._preview import Preview
from motes.editor.model._python import as_python
from motes.formats import Recipe

FROZEN = Path(__file__).parents[1] / "saves" / "frozen"


def colony():
    """Two emitters share a grid that has no name. Two others have one each, of the same name."""
    grids = [*[scent(color="red")] * 2, scent(name="food"), scent(name="food", decay=0)]
    return Effect(*(foragers(Forage(grid)) for grid in grids))


def played(effect):
    world = World(seed=1, engine="numpy")
    world.play(effect)
    world.step(4)
    assert len(world.grids) == 3
    return state_of(world)


def test_files_and_python_source_keep_which_grids_are_shared(tmp_path):
    motes.save(colony(), tmp_path / "colony.toml")
    exec(as_python(Recipe.of(colony())), names := {})
    loaded = motes.load(tmp_path / "colony.toml", kinds=[Forage])
    assert played(loaded) == played(names["effect"]) == played(colony())


def test_a_file_cannot_ask_for_endless_memory(tmp_path):
    huge = '[[emitter.behaviors]]\ntype = "Forage"\nscent = { columns = 4096, rows = 4096 }\n'
    (tmp_path / "huge.toml").write_text(f"format = 1\n[[emitter]]\n{huge * 5}")
    with pytest.raises(motes.EffectError, match="more cells of grids than the limit"):
        motes.load(tmp_path / "huge.toml", kinds=[Forage])


def test_editing_a_shared_grid_through_either_holder_changes_the_one_grid():
    recipe = Recipe.of(colony())
    preview = Preview(recipe)
    preview.seek(0.1)
    recipe = recipe.with_value((1, "behaviors", 0, "scent", "columns"), 50)
    preview.show(recipe)
    recipe = recipe.with_value((0, "behaviors"), (*recipe[0, "behaviors"],) * 2)
    preview.show(recipe)
    preview.seek(0.05)
    grids = [each.scent for key in (0, 1) for each in preview.emitters[key].behaviors]
    assert not preview.error and grids == [grids[0]] * 3
    assert grids[0].array.shape == (32, 50) and grids[0].array.any()


def test_an_export_frames_a_grid_and_leaves_the_games_own_alone(tmp_path):
    class Ink(Behavior):
        def update(self, p, dt):
            p.deposit(paper, 9)

    ink = Gradient("transparent", "red")
    paper = World().add(Grid(200, 200, position=(400, 400), diffusion=300, color=ink))
    pen = Emitter(burst=5, speed=0, position=(450, 500), visible=False, behaviors=[Ink()])
    motes.export(Effect(pen), tmp_path / "ink.png", size=(40, 40), background="black")
    pixels = np.array(Image.open(tmp_path / "ink.png").convert("RGB"))
    assert pixels[20, 20, 0] > 100 > pixels[0, 0, 0] and not paper.array.any()


def test_the_frozen_saved_game_goes_on_as_it_did():
    """Never change these files."""
    world = World.from_bytes((FROZEN / "grids.sav").read_bytes(), [Forage], engine="numpy")
    world.step(5)
    assert np.array_equal(world["scent"].array, np.load(FROZEN / "grids.npy"))
