"""Export, then import, gives the same world."""

import csv
import dataclasses

import networkx as nx
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine import Edit, Graph, InputError, Maze, load_world
from engine.formats.export import export_world
from game.cli import main

seeded = settings(
    derandomize=True,
    deadline=None,
    max_examples=100,
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),
)
AWKWARD = [
    "=1+1",
    "'=1",
    "''-x",
    "@a",
    "-5",
    "007",
    "1,5",
    "a;=b",
    '"',
    "# c",
    "//",
    "a\nb",
    "a\tb",
]
AWKWARD += ["source", "target", "S", "G", "<&>", "Brașov", "x\ngraph [", "a\no---o\nb", "inf"]
names = st.sampled_from(AWKWARD) | st.text(
    st.characters(categories=["Lu", "Ll", "Nd", "P", "Sm"], max_codepoint=0x24F), min_size=1
)


@st.composite
def mazes(draw):
    width, height = draw(st.integers(1, 7)), draw(st.integers(1, 7))
    cell = st.tuples(st.integers(1, width), st.integers(1, height))
    cells = st.lists(cell, max_size=4).map(tuple)
    cuts = [((x, y), (x + 1, y)) for x, y in draw(cells) if x < width]
    cuts += [((x, y), (x, y + 1)) for x, y in draw(cells) if y < height]
    edit = Edit(
        wall=draw(cells),
        trap=draw(cells),
        mud=tuple((*at, draw(st.integers(2, 9))) for at in draw(cells)),
        cut=tuple(cuts) if draw(st.booleans()) else (),
        start=draw(cell),
        targets=draw(cells),
    )
    return dataclasses.replace(
        Maze.empty(width, height).edited(edit),
        moves=draw(st.sampled_from([4, 8])),
        trap_cost=draw(st.sampled_from([0.0, 2.5])),
        trap_restarts=draw(st.booleans()),
    )


@st.composite
def graphs(draw):
    nodes = draw(st.lists(names, min_size=1, max_size=7, unique=True))
    node = st.sampled_from(nodes)
    some = st.lists(node, max_size=2).map(tuple)
    place = st.tuples(st.floats(-1e6, 1e6), st.floats(-1e6, 1e6))
    graph = Graph.from_edges(
        draw(st.lists(st.tuples(node, node, st.floats(0, 1e30)), max_size=12)),
        start=draw(node),
        targets=draw(st.lists(node, min_size=1, max_size=2)),
        directed=draw(st.booleans()),
        nodes=nodes,
        positions=draw(
            st.none() | st.lists(place, min_size=len(nodes), max_size=len(nodes), unique=True)
        ),
    )
    return dataclasses.replace(
        graph.edited(Edit(wall=draw(some), trap=draw(some))),
        zones=np.isin(nodes, draw(some)),
        aliases=draw(
            st.dictionaries(
                names.filter(lambda name: "\n" not in name),
                st.integers(0, len(nodes) - 1),
                max_size=2,
            )
        ),
    )


def assert_same(world, other):
    for field in dataclasses.fields(world):
        ours, theirs = getattr(world, field.name), getattr(other, field.name)
        if field.name == "targets":
            ours, theirs = sorted(ours), sorted(theirs)
        same = np.array_equal(ours, theirs) if isinstance(ours, np.ndarray) else ours == theirs
        assert same, field.name


@seeded
@given(mazes())
def test_a_maze_comes_back(tmp_path, maze):
    export_world(maze, tmp_path / "maze.txt")
    assert_same(maze.tidied(), load_world(tmp_path / "maze.txt"))


@pytest.mark.parametrize("suffix", [".csv", ".TSV", ".graphml"])
@seeded
@given(graph=graphs())
def test_a_graph_comes_back(tmp_path, suffix, graph):
    export_world(graph, tmp_path / f"graph{suffix}")
    assert_same(graph.tidied(), load_world(tmp_path / f"graph{suffix}"))


def test_networkx_reads_our_graphml(tmp_path):
    roads = load_world("roads:3")
    export_world(roads, tmp_path / "roads.graphml")
    theirs = nx.read_graphml(tmp_path / "roads.graphml")
    ends = roads.name(roads.start), roads.name(roads.targets[0])
    assert nx.shortest_path_length(theirs, *ends, weight="weight") == roads.optimum


def test_no_cell_is_a_formula(tmp_path):
    edges = [("=1+1", "@SUM(A1)", 1), ("+cmd", "-2+3", 2)]
    export_world(Graph.from_edges(edges, start="=1+1", targets=["+cmd"]), tmp_path / "g.csv")
    with (tmp_path / "g.csv").open(newline="") as file:
        assert not [cell for row in csv.reader(file) for cell in row if cell[:1] in tuple("=+-@")]


@pytest.mark.parametrize(
    ("change", "name", "message"),
    [
        ({"trap_cost": 5.0}, "g.csv", "traps"),
        ({"names": (" a", "b")}, "g.csv", "' a'"),
        ({"names": ("a\x01", "b")}, "g.graphml", "cannot hold the name"),
        ({}, "g.txt", r"\.csv or"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(tmp_path, change, name, message):
    graph = Graph.from_edges([("a", "b", 1)], start="a", targets=["b"])
    (tmp_path / name).write_text("earlier work")
    with pytest.raises(InputError, match=message):
        export_world(dataclasses.replace(graph, **change), tmp_path / name)
    assert (tmp_path / name).read_text() == "earlier work"


def test_graphml_holds_what_traps_do(tmp_path):
    graph = dataclasses.replace(load_world("graph"), trap_cost=7.5, trap_restarts=True)
    export_world(graph, tmp_path / "g.graphml")
    assert_same(graph, load_world(tmp_path / "g.graphml"))


def test_the_command_writes_a_file_but_not_over_its_input(tmp_path, capsys):
    path = str(tmp_path / "maze.txt")
    for world, status in ("braided:2@9x5", 0), (path, 2):
        with pytest.raises(SystemExit) as exit:
            main(["export", world, "--moves", "8", "--out", path])
        assert exit.value.code == status
    assert "another name" in capsys.readouterr().err
    exported = dataclasses.replace(load_world("braided:2@9x5", moves=8), stream=0)
    assert_same(exported, load_world(path))
