"""How each file was last being looked at and exported, which is no part of the effect."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings

from motes.editor.model._export_setup import ExportSetup
from motes.editor.model._motion import Motion
from motes.editor.model._staging import Backdrop, Staging
from motes.editor.widgets._preview_panel import PreviewPanel
from motes.vector import Vec2


def _key_for(panel: PreviewPanel) -> str | None:
    path = panel.session.document.path or panel.session.document.imported
    return f"workspaces/{hashlib.sha256(bytes(path)).hexdigest()[:24]}" if path else None


def remember_workspace(settings: QSettings, panel: PreviewPanel) -> None:
    preview = panel.session.preview
    workspace = {
        "backdrop": panel.viewport.backdrop._asdict(),
        "crisp": panel.crisp.isChecked(),
        "motion": preview.motion,
        "seed": preview.seed,
        "length": preview.chosen_length,
        "exports": [asdict(setup) for setup in panel.session.exports.setups.values()],
    }
    if key := _key_for(panel):
        settings.setValue(key, json.dumps(workspace, default=str))


def recall_workspace(settings: QSettings, panel: PreviewPanel) -> None:
    """One that is damaged is taken as far as it is good."""
    key = _key_for(panel)
    with suppress(ValueError, TypeError, KeyError):
        if key and isinstance(text := settings.value(key), str):
            _apply(json.loads(text), panel)


def _apply(workspace: dict[str, Any], panel: PreviewPanel) -> None:
    preview = panel.session.preview
    for values in workspace["exports"]:
        setup = ExportSetup(**values)
        panel.session.exports.use(replace(setup, crop=values["crop"] and tuple(values["crop"])))
    preview.chosen_length = workspace["length"] and float(workspace["length"])
    if workspace["crisp"] != panel.crisp.isChecked():
        panel.crisp.click()
    backdrop = Backdrop(**workspace["backdrop"])
    screenshot = backdrop.screenshot and Path(backdrop.screenshot)
    backdrop = backdrop._replace(screenshot=screenshot, center=Vec2(*backdrop.center))
    staging = Staging(backdrop, Motion(*workspace["motion"]), int(workspace["seed"]))
    panel.session.document.begin_with(staging)
