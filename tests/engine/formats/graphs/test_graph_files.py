"""GraphML, GML, DOT and TNTP, and graphs from Python."""

import math
import random
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import scipy.sparse

from engine import InputError, load_world
from engine.errors import unknown
from engine.formats.graphs import network
from engine.formats.objects import graph_from_matrix, graph_from_networkx

SAMPLES = Path(__file__).parents[1] / "samples"
TOWNS = "edges.csv bare.tsv matrix.csv dicts.edgelist towns.dot towns.gml towns.graphml"


@pytest.mark.parametrize("name", TOWNS.split())
def test_the_same_towns_in_every_format(name):
    graph = load_world(SAMPLES / name, start="Évora", targets=["Ås"], directed=False)
    assert (graph.states, len(graph.costs)) == (5, 6)
    assert graph.optimum == 3 + 1250.25 + 0.75 + 2


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("write", [nx.write_graphml, nx.write_gml, nx.write_edgelist, None])
def test_routes_agree_with_networkx(tmp_path, kind, write):
    dice = random.Random(4)
    theirs = kind()
    for _ in range(90):
        theirs.add_edge(*dice.sample(range(25), 2), weight=dice.choice([0, 1e-7, 3, dice.random()]))
    for target, cost in nx.single_source_dijkstra_path_length(theirs, 3).items():
        ends = {"start": 3, "targets": [target]}
        if write:
            write(theirs, tmp_path / "graph")
            said = theirs.is_directed() if write is nx.write_edgelist else None
            ours = load_world(tmp_path / "graph", directed=said, **ends)
        else:
            ours = graph_from_networkx(theirs, **ends)
        assert ours.optimum == pytest.approx(cost)


def test_a_node_answers_to_its_label_and_its_id(read):
    text = 'graph { 1 [label="Ayr"]; 2 [label=Mill]; 3 [label=Mill]; 1 -- 2 -- 3 }'
    graph = read(text, start="Ayr", targets=[3])
    assert (graph.names, graph.optimum) == (("Ayr", "Mill (2)", "Mill (3)"), 2)


def test_north_is_up_and_longitude_shrinks():
    graph = load_world(SAMPLES / "towns.gml", start=1, targets=())
    north_west, north_east, south_east, _, unplaced = graph.positions
    assert north_east - north_west == pytest.approx([2 * math.cos(math.radians(60)), 0])
    assert south_east - north_east == pytest.approx([0, 2])
    assert 0 < math.dist(unplaced, south_east) < 1


def test_dot_groups_defaults_and_arrows(read, arcs):
    text = """strict digraph { a -> {b c} -> d [weight=2]
        subgraph s { edge [weight=5] e -> a } d -> e; f -> a [dir=both, weight=3] }"""
    ones = {("d", "e"): 1, ("e", "a"): 5, ("f", "a"): 3, ("a", "f"): 3}
    twos = dict.fromkeys([("a", "b"), ("a", "c"), ("b", "d"), ("c", "d")], 2)
    assert arcs(read(text, start="a", targets=())) == ones | twos


def test_a_cost_that_all_edges_have_beats_a_stray_weight(read):
    text = "graph { a -- b [label=4]; b -- c [label=5, weight=100] }"
    assert read(text, start="a", targets=["c"]).optimum == 9


def test_a_strict_graph_names_an_edge_again_to_change_it(read):
    text = "strict graph { a -- b [weight=5]; b -- a [color=red] }"
    assert read(text, start="a", targets=["b"]).optimum == 5


def test_a_caption_is_no_cost(read):
    text = 'digraph { a -> b [label="go"]; b -> c [label="stop"] }'
    assert read(text, start="a", targets=["c"]).optimum == 2


def test_tntp_zones_gaps_and_parallel_links(tmp_path):
    net = tmp_path / "town_net.tntp"
    net.write_bytes((SAMPLES / net.name).read_bytes())
    (tmp_path / "town_node.tntp").write_text("1 0 0 ;\n2 500 0 ;\n3 500 900 ;\n4 0 900 ;\n")
    costs = [load_world(net, start=1, targets=[end]).optimum for end in (2, 3, 9_000_000_000)]
    assert costs == [1, 5.5, math.inf]
    assert load_world(net, start=1, targets=()).positions[2].tolist() == [500, -900]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("graph {\na -- b\nb -- c [weight=-1] }", "line 3: the cost '-1' is negative"),
        ("graph {\na -- b [label=1]\nb -- c [label=far] }", "line 3: the cost 'far'"),
        ("graph {\na -> b }", "line 2: edges of this graph are written --"),
        ("graph { a -- b", "lacks its last"),
        ("graph " + "{" * 500, "nest more than"),
        ("graph [\nnode [ id 1 ]\nedge [ source 1 target 2 ] ]", "line 3: no node has the id 2"),
        ("graph [\nnode [ id 1 ]\nedge [ source 1 target 1 cost x ] ]", "line 3: the cost 'x'"),
        ("<graphml>\n<graph>\n</graphml>", "line 3: bad XML"),
        ('<graphml><graph>\n<edge source="a"/></graph></graphml>', "line 2: an edge needs"),
        ('<!DOCTYPE g [<!ENTITY a "aa">]><graphml>&a;</graphml>', "entities are not allowed"),
        ('<?xml version="1.0"?><svg/>', "<svg>"),
        ("<END OF METADATA>\n1 2 9 9 1\n2 3 9 9 -4\n", "line 3: the cost '-4' is negative"),
        ("<NUMBER OF LINKS> 900000000\n<END OF METADATA>\n", "past the limit"),
        ('{"nodes": []}', "JSON"),
        ("PK\x03\x04", "workbook"),
        (" \n", "empty"),
        ("a,b,1\nÅs,b,2".encode("latin-1"), "line 2: this is not UTF-8"),
    ],
)
def test_a_fault_is_named(read, text, message):
    with pytest.raises(InputError, match=f"input.dat: .*{message}"):
        read(text)


@pytest.mark.parametrize("name", TOWNS.split())
def test_every_format_minds_the_limit(monkeypatch, name):
    monkeypatch.setattr(network, "MAX_EDGES", 5)
    with pytest.raises(InputError, match="past the limit of 5 edges"):
        load_world(SAMPLES / name)


@pytest.mark.parametrize("form", [list, np.array, scipy.sparse.csr_array])
def test_a_matrix_from_python(form):
    costs = form([[0, 2, 9], [-1, 0, 3], [1, math.inf, 0]])
    graph = graph_from_matrix(costs, names="abc", start="a", targets=["c"])
    assert (graph.directed, len(graph.costs), graph.optimum) == (True, 4, 5)


def test_networkx_nodes_may_be_tuples_and_costs_have_any_name():
    grid = nx.grid_2d_graph(3, 4)
    nx.set_edge_attributes(grid, 2.5, "toll")
    nx.set_node_attributes(grid, {node: node for node in grid}, "pos")
    graph = graph_from_networkx(grid, start=(0, 0), targets=[(2, 3)], cost="toll")
    assert (graph.optimum, graph.positions[-1].tolist()) == (12.5, [2, -3])


def test_the_meant_name_survives_the_first_cut():
    names = [*(f"Station {number}" for number in range(20_000)), "Bucharest", "Москва", ""]
    for typed, meant in ("Bukarest", -3), ("Масква", -2), ("Staton 15321", 15_321):
        assert repr(names[meant]) in str(unknown("node", typed, names))
