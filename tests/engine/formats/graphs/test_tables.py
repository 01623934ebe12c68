"""Edge lists and matrices, as people save them."""

import math
import unicodedata

import pytest

from engine import InputError, OpenQuestionError

ROADS = {("Ås", "b"): 1.5, ("b", "c"): 2000.0, ("Ås", "c"): 7.0}
SAME_ROADS = {
    "bare": "Ås,b,1.5\nb,c,2000\nÅs,c,7",
    "windows": "\ufeffFROM,TO,Cost\r\nÅs,b,1.5\r\nb,c,2000\r\nÅs,c,7\r\n",
    "bare CR": "Ås, b, 1.5\rb, c, 2000\rÅs, c, 7\r",
    "decimal commas": "sep=;\nvon;nach;Strecke\nÅs;b;1,5\nb;c;2.000\nÅs;c;7\n",
    "titles": "Roads, 2024,,\n,,,\nsrc,dst,km,\nÅs,b,1.5,\n,,,\nb,c,2000,\n\nÅs,c,7,\n",
    "title and no header": "The roads of the north\n\nÅs\tb\t1.5\nb\tc\t2000\nÅs\tc\t7\n",
    "cost first": "1.5,Ås,b\n2000,b,c\n7,Ås,c\n",
    "ends swapped": "Weight,Target,Source\n1.5,b,Ås\n2000,c,b\n7,c,Ås\n",
    "pandas": ",source,target,weight\n0,Ås,b,1.5\n1,b,c,2e3\n2,Ås,c,7.0\n",
    "other columns": "id,From town,To town,year,Length (m)\n1,Ås,b,1990,1.5\n2,b,c,1,2000\n"
    "3,Ås,c,2,7",
    "spaces": "# a comment\nÅs  b  1.5\n b c 2000  # long\nÅs\tc 7\n",
    "units": 'from,to,cost\nÅs,b,1.5 km\nb,c,"2,000 km"\nÅs,c,7km\n',
    "joined": "from,to,cost\nÅs,b,1.5\nfrom,to,cost\nb,c,2000\nÅs,c,7\nÅs,c,8\nc,b,inf\n",
    "loose accents": unicodedata.normalize("NFD", "Ås,b,1.5\n") + "b,c,2000\nÅs,c,7\n",
    "networkx": "Ås b {'weight': 1.5}\nb c {'color': 'red', 'weight': 2000}\nÅs c {'weight':7}\n",
    "matrix": ",Ås,b,c\nÅs,0,1.5,7\nb,,0,2000\nc,-1,0,0\n",
    "matrix from R": '"Ås","b","c"\n"c",0,0,0\n"Ås",0,1.5,7\n"b",NA,0,2000\n',
    "matrix without row names": "Distances\nÅs;b;c\n0;1,5;7\n0;0;2000\n0;0;0\n",
}


@pytest.mark.parametrize("form", SAME_ROADS)
def test_every_form_gives_the_same_roads(read, arcs, form):
    assert arcs(read(SAME_ROADS[form], directed=True, start="Ås", targets=["c"])) == ROADS


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("1,2,3\n2,3,4\n3,1,5\n", {("1", "2"): 3, ("2", "3"): 4, ("3", "1"): 5}),
        ("S,G,5\nG,F,1\n", {("S", "G"): 5, ("G", "F"): 1}),
        ("u,v\nv,w\n", {("u", "v"): 1, ("v", "w"): 1}),
        ("left,right\n1,2\n2,3\n", {("1", "2"): 1, ("2", "3"): 1}),
        ("a,b\n1,b\n", {("a", "b"): 1, ("1", "b"): 1}),
        ("1,a\nb,c\n", {("1", "a"): 1, ("b", "c"): 1}),
        ("a,b\nb,1\n1,a\n", {("a", "b"): 1, ("b", "1"): 1, ("1", "a"): 1}),
        ("#a,#b,2\n#b,c,0\n", {("#a", "#b"): 2, ("#b", "c"): 0}),
        ("New York,San Jose,2\n", {("New York", "San Jose"): 2}),
        ("0 4 0\n0 0 2.5\n1 0 0\n", {("0", "1"): 4, ("1", "2"): 2.5, ("2", "0"): 1}),
        ("a -> b 5\nb -> c 3\n", {("a", "b"): 5, ("b", "c"): 3}),
        ("A - B: 3\nB - C: 4\n", {("A", "B"): 3, ("B", "C"): 4}),
        ("a -> b\nb -> c\n", {("a", "b"): 1, ("b", "c"): 1}),
        ("| from | to | cost |\n|---|---|---|\n| a | b | 4 |\n", {("a", "b"): 4}),
        ("0,1,2\n0,5,0\n0,0,7\n0,0,0\n", {("0", "1"): 5, ("1", "2"): 7}),
        ("0,1,2,3,4\n1,0,6,0,0\n2,0,0,0,0\n3,0,0,0,8\n4,0,0,0,0\n", {("1", "2"): 6, ("3", "4"): 8}),
        ("(0, 0) (0, 1) {}\n", {("(0, 0)", "(0, 1)"): 1}),
        (",1,2\n1,0,5\n2,6,0\n", {("1", "2"): 5, ("2", "1"): 6}),
        ("from,to,lanes,km\n1,2,2,5\n2,3,2,6\n3,4,1,7\n4,1,1,8\n",
         {("1", "2"): 5, ("2", "3"): 6, ("3", "4"): 7, ("4", "1"): 8}),
    ],
)  # fmt: skip
def test_tables_that_look_like_something_else(read, arcs, text, edges):
    assert arcs(read(text, directed=True, start=next(iter(edges))[0], targets=())) == edges


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,1\n\nb,c,-2\n", "line 3: the cost '-2' is negative"),
        ("a,b,1\nb,c,far\nc,d,1\n", "line 2: the cost 'far' is not a number"),
        ("Von;Nach\nBonn;Köln\nKöln;Essen\n", "line 1: no other edge meets 'Von, Nach'"),
        ("a,B,1\nb,c,2\nB,d,9\n", "line 2: 'B' and 'b' differ only in case"),
        ("A-B 5\nB-C 3\n", "line 1: 'A-B' may be two nodes"),
        ("a,b,far\nb,c,1\nc,d,1\n", "line 1: the cost in 'a, b, far' is no number"),
        ("a,b\nb,c,1\nc,d,1\n", "line 1: the cost in 'a, b' is no number"),
        ("a,b,1\nb,c,nan\n", "line 2: the cost 'nan' is not a number"),
        ("a,b,1\nb,c,1e999\n", "line 2: the cost '1e999' is too large"),
        ("a,b,1\nb,c,\nc,d,1\n", "line 2: the cost is missing"),
        ("a,b,1\nb,c,1,5\nc,d,1\n", "line 2: 4 cells"),
        ("a,b,1\n,c,1\nc,d,1\n", "line 2: an edge needs two nodes"),
        ('a,b,"1,234"\nb,c,5\n', "line 1: '1,234' may mean 1234 or 1.2340"),
        ("a;b;5\nb;c;1.234\n", "line 2: '1.234' may mean"),
        ("a;b;1,5\nb;c;2,5\nc;d;1.5\n", "line 3: the decimal mark"),
        ("a,b,1 km\nb,c,5 m\n", "line 2: .* another unit"),
        ("a,b,5k\nb,c,5\n", "line 2: .* another unit"),
        ("from,to,start_time,toll\na,b,9,10\n", "'start_time' or 'toll'; give --cost"),
        ("1,2,10,20\n2,3,10,20\n3,4,10,20\n4,1,10,20\n", "column 3 or column 4"),
        ("from,to,lanes,speed\na,b,2,50\n", "'lanes' or 'speed'"),
        ("from,to,type\na,b,directed\nb,c,maybe\n", "line 3: write 'maybe' as one-way"),
        ("from,to,cost\n", "line 1: there are no edges"),
        (",a,b\na,0,-3\nb,1,0\n", "line 2: the cost '-3' is negative"),
        (",a,b,c,d\na,0,1,1,1\nb,1,0,1,1\nc,1,1,0,1\ne,1,1,1,0\n", "line 5: 'e' names no column"),
        (",a,b,c,d\na,0,1,1\nb,1,0,1,1\nc,1,1,0,1\nd,1,1,1,0\n", "line 2: 3 costs"),
        ("a b {'weight': 1}\nb c {'weight': __import__('os')}\n", "line 2: .* not a number"),
    ],
)
def test_a_fault_is_named_with_its_line(read, text, message):
    with pytest.raises(InputError, match=f"input.dat: .*{message}"):
        read(text, directed=True, start="a", targets=["b"])


@pytest.mark.parametrize(
    ("text", "directed", "back"),
    [
        ("a,b,1\nb,a,1\n", False, 1),
        ("a,b,1\nb,a,4\n", True, 4),
        ("Source,Target,Type\na,b,Undirected\n", False, 1),
        ("Source,Target,Type\na,b,Directed\n", True, math.inf),
        ("Source,Target,Type\na,c,Undirected\nb,c,Directed\n", True, 2),
        (",a,b\na,0,3\nb,3,0\n", False, 3),
        (",a,b,c\na,0,3,0\nb,0,0,1\nc,1,0,0\n", True, 2),
    ],
)
def test_a_file_can_settle_its_direction(read, text, directed, back):
    graph = read(text, start="b", targets=["a"])
    assert (graph.directed, graph.optimum) == (directed, back)


def test_the_user_overrides_the_direction(read):
    graph = read("a,b,1\nb,a,4\n", directed=False, start="b", targets=["a"])
    assert (len(graph.costs), graph.optimum) == (1, 1)
    assert read(",a,b\na,0,3\nb,3,0\n", directed=True, start="b", targets=["a"]).optimum == 3


@pytest.mark.parametrize("text", ["a,b,1\nb,c,2\n", ",a,b,c\na,0\nb,1,0\nc,0,2,0\n"])
def test_open_questions_come_in_order(read, text):
    choices = {}
    for missing, flag, answer in [
        ("direction", "--directed or --undirected", {"directed": False}),
        ("start", "--start", {"start": "b"}),
        ("target", "--target", {"targets": ()}),
    ]:
        with pytest.raises(OpenQuestionError, match=flag) as asked:
            read(text, **choices)
        assert (asked.value.missing, asked.value.world.names) == (missing, ("a", "b", "c"))
        choices |= answer
    assert asked.value.world.start == 1
    assert read(text, **choices).targets == ()
