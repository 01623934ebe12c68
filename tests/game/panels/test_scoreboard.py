import pytest

GIVES_UP = """
class GivesUp:
    arrived = False
    def act(self, state, actions):
        return 0 if self.arrived else 1
    def end(self, outcome):
        self.arrived = True
"""


@pytest.fixture
def board(window, tmp_path):
    (file := tmp_path / "gives_up.py").write_text(GIVES_UP)
    return window("empty@5x1", ["q", str(file)])


def column(lab, title, monkeypatch):
    """The texts that are drawn under a heading of the scoreboard."""
    drawn, draw, head = [], lab.ui.text, lab.zone(f"column {title}").rect
    rows = [lab.zone(f"score {lane.index}").rect for lane in lab.frame.lanes]

    def noting(text, place, *style, **more):
        drawn.append((text, tuple(place)))
        return draw(text, place, *style, **more)

    monkeypatch.setattr(lab.ui, "text", noting)
    lab.point(head.center)
    texts = {place[:2]: text for text, place in drawn}
    return [texts[head.x, row.y] for row in rows]


def test_an_agent_that_arrives_once_and_then_stalls_scores_worse_than_a_learner(board, monkeypatch):
    board.run_to(0)
    assert column(board, "Per arrival", monkeypatch) == ["none yet"] * 2
    board.run_to(508)
    learner, staller = column(board, "Per arrival", monkeypatch)
    assert board.frame.lanes[1].history.waste == 0
    assert float(learner) < 1 and staller == "500"


def test_recovery_is_shown_once_there_is_an_edit_to_recover_from(board):
    def columns():
        return {zone.name for zone in board.ui.input.zones if zone.name.startswith("column ")}

    board.run_to(200)
    assert "column Recovery" not in columns()
    board.drag(board.at((3, 1)))
    board.settle()
    assert {"column Recovery", "column Waste", "column Per arrival"} <= columns()
