import pytest


@pytest.fixture
def open_editor(request, tmp_path, monkeypatch):
    """Starts editors whose settings are in a temporary folder, and whose clocks stand still."""
    pytest.importorskip("PySide6.QtWidgets", exc_type=ImportError)
    from editor.driver import Driver

    from motes.editor.widgets._application import start

    qtbot, windows = request.getfixturevalue("qtbot"), []
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)

    def open_editor(source="blank", kinds=None):
        if source == "blank":
            source = str(Driver.blank_file(tmp_path))
        windows.append(start(source, kinds, tmp_path / "home"))
        return Driver(windows[-1], qtbot, monkeypatch)

    yield open_editor
    for window in windows:
        Driver.destroy(window)


@pytest.fixture
def editor(open_editor):
    return open_editor()
