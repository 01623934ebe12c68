"""Stepping through an agent's thinking in the window."""

import pytest

from engine.doors.insight import Focus


@pytest.mark.parametrize("world", ["book-grid", "river-swim", "graph"])
def test_a_thought_is_spelled_out_and_rewinds(window, monkeypatch, world):
    user = window(world, ["value-iteration"], size=(1366, 1400))
    user.run_to(3)
    written, text = [], user.ui.text
    monkeypatch.setattr(user.ui, "text", lambda *a, **k: written.append(a[0]) or text(*a, **k))
    user.key(",")
    user.settle()
    (lane,) = user.frame.lanes
    place = lane.world.name(lane.first(Focus).state)
    assert f"Sweep 2: back up {place}" in written and lane.steps == 0
    assert all(choice.working in " ".join(written) for choice in lane.explanation.choices)


def test_a_single_step_scrolls_its_reason_into_view_and_the_wheel_scrolls_back(window):
    user = window("russell-norvig", ["value-iteration"], size=(1024, 640))
    user.key(".")
    user.settle()
    panel = user.zone("side panel").rect
    assert panel.top <= user.zone("why heading").rect.top < panel.centery + 50
    user.wheel(panel.center, 50)
    user.settle()
    assert user.ui.scrolls["side panel"] == 0
