"""The manual, the examples and the demos use nothing that only pygame-ce has.

`tools/check_release.py pygame` runs them with the original; this catches the usual slips at once.
"""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
ONLY_IN_CE = re.compile(
    r"pygame\.(Clock|Event|Font|FRect|Sound|Channel|Joystick)\b"
    r"|\.(fblits|get_frect|get_just_pressed|get_just_released|aacircle|box_blur|gaussian_blur)\("
)


def test_none_of_its_usual_additions_is_used():
    patterns = ("README.md", "docs/*.md", "examples/*.py", "src/motes/demos/*.py")
    files = [file for pattern in patterns for file in ROOT.glob(pattern)]
    assert len(files) > 20
    found = [
        (file.name, m[0]) for file in files for m in ONLY_IN_CE.finditer(file.read_text("utf-8"))
    ]
    assert found == []
