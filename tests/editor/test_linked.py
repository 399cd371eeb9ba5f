"""A cloth in the editor is the cloth that a game would get."""

from editor.effects import columns, played

import motes
from motes.editor.model._document import Document
from motes.editor.model._preview import STEP, Preview
from motes.formats import Recipe


def test_it_is_previewed_scrubbed_and_edited_with_its_links():
    banner = motes.cloth((0, 0, 30, 30), 4, 4, gravity=(9000, 9000), stiffness=0.1, tear=1.5)
    document = Document(Recipe.of(motes.Effect(banner)))
    preview = Preview(document.recipe)
    document.listeners.append(lambda: preview.show(document.recipe))

    def links():
        (emitter,) = preview.emitters.values()
        return len(emitter.behaviors[0])

    preview.seek(20 * STEP)
    assert links() < 24
    preview.seek(0)
    assert links() == 24
    preview.step(20)
    document.set((0, "behaviors", 0, "tear"), None)
    document.set((0, "behaviors", 0, "rows"), 3)
    preview.advance(1)
    assert not preview.error and links() == 17
    assert columns(preview.emitters.values()) == played(document.recipe.build(), 20)[0]
