import pytest

from game.cli import main


@pytest.fixture
def lab(capfd, monkeypatch, tmp_path):
    """Run a command in an empty folder, for its status, its output and its errors."""
    monkeypatch.chdir(tmp_path)

    def command(line):
        with pytest.raises(SystemExit) as stop:
            main(line.split())
        return stop.value.code, *capfd.readouterr()

    return command
