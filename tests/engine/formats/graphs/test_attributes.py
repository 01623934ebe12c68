"""Costs and directions are found by one rule in every format, and nothing is dropped unsaid."""

import json

import networkx as nx
import pytest

from engine import InputError, OpenQuestionError, graph_from_networkx, load

ENDS = {"start": "a", "targets": ["c"]}
EDGES = ("a", "b", 2), ("b", "c", 3), ("a", "c", 9)
YED = """<graphml xmlns:y="y"><key id="g" for="edge" yfiles.type="edgegraphics"/>
<graph edgedefault="directed"><edge source="a" target="b"><data key="g">
<y:Arrows source="{}" target="{}"/></data></edge></graph></graphml>"""
YED_GML = """Creator "yFiles" graph [ directed 1 node [ id a ] node [ id b ]
edge [ source a target b graphics [ {} ] ] ]"""


def triangle(*names):
    """Each attribute after the first is 7."""
    graph = nx.Graph()
    for tail, head, cost in EDGES:
        graph.add_edge(tail, head, **dict.fromkeys(names, 7) | {names[0]: cost})
    return graph


def as_csv(graph):
    rows = [["from", "to", "type", *graph["a"]["b"]]]
    rows += [[t, h, "undirected", *data.values()] for t, h, data in graph.edges(data=True)]
    return [",".join(map(str, row)) for row in rows]


def as_dot(graph):
    pairs = lambda data: " ".join(f"{key}={value}" for key, value in data.items())  # noqa: E731
    return ["graph {", *(f"{t} -- {h} [{pairs(d)}]" for t, h, d in graph.edges(data=True)), "}"]


def as_json(graph):
    return [json.dumps(nx.node_link_data(graph, edges="links"))]


WRITERS = as_csv, as_dot, as_json, nx.generate_gml, nx.generate_graphml, nx.generate_gexf


@pytest.mark.parametrize("write", WRITERS)
def test_one_rule_names_the_cost(read, write):
    for names in ["dist"], ["travel_time", "speed"], ["length", "minutes"]:
        assert read("\n".join(write(triangle(*names))), **ENDS).optimum == 5
    for names in ["capacity"], ["speed_km_h"], ["toll", "lanes"]:
        text = "\n".join(write(triangle(*names)))
        with pytest.raises(OpenQuestionError, match=f"'{names[0]}'.*--cost") as asked:
            read(text, **ENDS)
        assert asked.value.missing == "cost"
        assert read(text, cost=names[0].upper(), **ENDS).optimum == 5
        assert read(text, cost="none", **ENDS).optimum == 1
    with pytest.raises(InputError, match="did you mean 'toll'"):
        read(text, cost="tol")


def test_the_rule_holds_for_a_graph_from_python():
    assert graph_from_networkx(triangle("dist"), **ENDS).optimum == 5
    with pytest.raises(OpenQuestionError, match="'capacity'"):
        graph_from_networkx(triangle("capacity"), **ENDS)
    with pytest.raises(InputError, match="from 'a' to 'b' has no 'toll'"):
        graph_from_networkx(triangle("dist"), cost="toll", **ENDS)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "Roads\nfrom,to,km,lanes\na,c,1,2\n",
            "costs from 'km'; not used: 'lanes'; skipped line 1",
        ),
        ("from,to,time\na,c,1:30\n", "where 1:00 is 60"),
        ("digraph { a -> b [weight=4]; b -> c }", "and 1 for the 1 edge without it"),
        ("digraph { a -> c; c -> a [style=invis] }", "left out 1 invisible edge"),
        ("graph { a -- c }", "overruled the file, whose edges are two-way"),
        ("a,c,1\na,c,2\n", "merged 1 repeated edge"),
        ("from,to,direction\na,c,north\n", "every edge costs 1; not used: 'direction'"),
    ],
)
def test_it_says_what_it_took_and_what_it_left(tmp_path, text, said):
    (tmp_path / "file").write_text(text)
    assert said in load(tmp_path / "file", directed=True, **ENDS).read_as


@pytest.mark.parametrize(
    ("text", "ways"),
    [
        ("from,to,direction\na,b,one-way\n", "ab"),
        ("from,to,kind\na,b,two-way\n", "ab ba"),
        ("from,to,Bidirectional\na,b,no\n", "ab"),
        ("from,to,one_way\na,b,1\nb,c,\n", "ab bc cb"),
        ("a b {'oneway': True}\n", "ab"),
        ('[{"from": "a", "to": "b", "directed": false}]', "ab ba"),
        ("digraph { a -> b [arrowhead=none] }", "ab ba"),
        (YED.format("none", "none"), "ab ba"),
        (YED.format("none", "standard"), "ab"),
        (YED.format("standard", "none"), "ba"),
        (YED_GML.format('fill "#000000"'), "ab ba"),
        (YED_GML.format('sourceArrow "standard"'), "ba"),
        ('<graphml><graph><edge source="a" target="b" isDirect="true"/></graph></graphml>', "ab"),
        ('<graphml><graph edgedefault="directed"><node id="a"><graph edgedefault="undirected">'
         '<edge source="b" target="c"/></graph></node><edge source="a" target="b"/></graph>'
         "</graphml>", "ab bc cb"),
        ('*Vertices 3\n1 "a"\n2 "b" 0.1 0.2\n3 c\n*Arcs\n1 2\n\n*Edges\n2 3 1\n', "ab bc cb"),
        ('*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n*Arcslist\n1 2 3\n', "ab ac"),
        ('<gexf><graph><edges><edge source="a" target="b" type="directed"/>'
         '<edge source="b" target="c"/></edges></graph></gexf>', "ab bc cb"),
        ('{"directed": true, "nodes": [{"name": "a"}, {"name": "b"}],'
         ' "links": [{"source": 0, "target": 1}]}', "ab"),
        ('{"a": ["b"], "b": ["a"]}', "ab ba"),
        ("a: b, c\nb: a\nc: a\n", "ab ac ba ca"),
    ],
)  # fmt: skip
def test_the_direction_is_read_wherever_it_stands(read, arcs, text, ways):
    assert sorted(map("".join, arcs(read(text, start="a", targets=())))) == ways.split()


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("graph { a -- b [oneway=true] }", "'oneway' contradicts.*--directed"),
        ('{"nodes": ["a", "b"], "links": [["a", "b"]]}', "--directed or --undirected"),
        ("4 3\n1 2\n2 3\n3 4\n", "line 1: .*--format counted-edges"),
        ("a,0.5,1\nb,2,3\n\na,b,4\n", "line 4: a second section"),
        ("from,to,travel time\na,b,long\n", "'travel time'.*--cost"),
    ],
)
def test_it_asks_where_a_file_may_mean_two_things(read, text, question):
    with pytest.raises(OpenQuestionError, match=question):
        read(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p sp 3 2\na 1 2 5\n", "line 1: it promises 2 edges, and has 1"),
        ("p sp 2 1\na 1 3 5\n", "line 2: '3' is no node"),
        ("p max 2 1\na 1 2 5\n", "not max"),
        ("p sp 99999999999 1\n", "past the limit"),
        ("*Vertices 99999999999\n", "past the limit"),
        ("*Vertices 2\n*Edges\n1 2 far\n", "line 3: expected two vertices"),
        ("*Vertices 2\n*Matrix\n0 1\n1 0\n", "line 2: expected"),
        ('{"nodes": [{"id": "a"}], "links": [{"source": "a", "target": "z"}]}', "'z'"),
        ('{"links": [{"source": 1, "target": 2, "weight": null}]}', "the cost is missing"),
        ('{"a": 1,\n}', "line 2: bad JSON"),
        ('<!DOCTYPE g [<!ENTITY a "aa">]><gexf>&a;</gexf>', "entities are not allowed"),
    ],
)
def test_a_fault_is_named(read, text, message):
    with pytest.raises(InputError, match=f"input.dat: .*({message})"):
        read(text)


@pytest.mark.parametrize("encoding", ["utf-16", "iso-8859-1"])
def test_xml_may_have_a_prefix_and_an_encoding(read, encoding):
    text = f"""<?xml version="1.0" encoding="{encoding}"?><g:graphml xmlns:g="g">
    <g:graph edgedefault="directed"><g:edge source="Ås" target="b"/></g:graph></g:graphml>"""
    assert read(text.encode(encoding), start="Ås", targets=["b"]).optimum == 1


def test_2_and_2_point_0_are_one_node(read):
    graph = read("from,to\n1,2.0\n2,3.0\n", directed=True, start=1, targets=["3.0"])
    assert (graph.names, graph.optimum) == (("1", "2", "3.0"), 2)
