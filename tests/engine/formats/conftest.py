import pytest

from engine import load_world


@pytest.fixture
def read(tmp_path):
    """Load a world from text or bytes. The file's name says nothing of its format."""

    def read(content, name="input.dat", **choices):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_world(path, **choices)

    return read


@pytest.fixture
def arcs():
    """The cost of each way of each edge, by the names of its ends."""

    def arcs(graph):
        ways = zip(graph.dynamics.origin, graph.heading, graph.listed_cost, strict=True)
        return {(graph.names[tail], graph.names[head]): cost for tail, head, cost in ways}

    return arcs
