"""The window solves worlds in several threads at once."""

from threading import Event, Thread

from engine import load_world
from engine.worlds import world as module


def test_a_world_is_solved_while_another_thread_is_busy_with_its_own(monkeypatch):
    busy, other = load_world("maze:1"), load_world("maze:2")
    has_begun, may_end, solve = Event(), Event(), module.shortest_routes

    def slowly(dynamics, optimum):
        if not has_begun.is_set():
            has_begun.set()
            may_end.wait()
        return solve(dynamics, optimum)

    monkeypatch.setattr(module, "shortest_routes", slowly)
    first, second = (Thread(target=lambda w=w: w.optimal, daemon=True) for w in (busy, other))
    first.start()
    has_begun.wait()
    second.start()
    second.join(120)
    is_stuck = second.is_alive()
    may_end.set()
    first.join()
    assert not is_stuck
