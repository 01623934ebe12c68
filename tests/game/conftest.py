import pytest

from game.dialogs.browser import Browser
from tests.game.driver import Driver


@pytest.fixture
def window(tmp_path, monkeypatch):
    """Opens the lab, paused, with a home folder and a working folder of its own."""
    monkeypatch.setenv("WANDERLAB_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Browser, "folder", tmp_path)
    opened = []

    def open_window(*arguments, **options):
        opened.append(Driver(*arguments, **options))
        return opened[-1]

    yield open_window
    for driver in opened:
        driver.close()
