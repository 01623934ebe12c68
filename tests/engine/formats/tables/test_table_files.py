"""Tables as people write them, and worlds with chance through every exported format."""

import random
import re
from contextlib import suppress
from itertools import pairwise

import numpy as np
import pytest
from scipy.sparse import csr_matrix

from engine import Edit, Graph, InputError, Table, export_world, load, load_world, table_from_arrays
from engine.formats.loading import bundled_scenarios
from engine.formats.scenario.world_table import describe_world
from engine.worlds import table as table_module

# Staying in earns 4 a round, for three rounds on average: 12, against 10 for quitting.
DICE = "in,stay,in,2/3,4\nin,stay,out,1/3,4\nin,quit,out,1,10\n"
HEADER = "state,action,next,chance,reward\n"


@pytest.mark.parametrize(
    "text",
    [
        HEADER + DICE,
        DICE,
        "The dice game\n\n" + HEADER + DICE + HEADER + "out,,,,\n",
        "From,Action,To,Probability,Reward\n" + DICE,
        "s,a,s',P(s'|s.a),R\n" + DICE,
        "State\tAction\tNext state\tProb\tReward ($)\n" + DICE.replace(",", "\t"),
        "s_t a_t s_t+1 p r\n" + DICE.replace(",", " "),
        "state;action;nextState;p;reward\nin;go;in;0,75;3,0\nin;go;out;25%;6/2\n",
        ",state,action,prob,next_state,reward,done\n0,0,0,.5,0,6,False\n1,0,0,.5,0,6,True\n",
        "state,action,next_state,cost,note\na,go,b,-5,first\nb,go,c,-7,\n",
        "from,to,probability,reward\na,a,0.5,6\na,b,0.5,6\n",
        "# gamma = 0.75\n" + HEADER + "a,stay,a,1,3\n",
        "state,action,next,chance,reward,world\na,stay,a,1,3,discount = 0.75\n",
        "state,action,next,chance,reward,discount\na,stay,a,1,3,0.75\n",
        "s,a,s',p,r\n1,1,2,1,3\n2,1,3,1,3\n3,1,4,1,3\n4,1,5,1,3\n",
        HEADER + "1,1,2,1,3\n2,1,3,1,3\n3,1,4,1,3\n4,1,5,1,3\n",
        '[world]\ntransitions = [[1, 1, 1, "2/3", 4], [1, 1, 2, "1/3", 4]]',
        "1,0,1,0.5,6\n1,0,2,0.5,6\n1,1,2,1,3\n2,0,3,1,0\n2,1,3,1,-1\n",
    ],
)
def test_a_table_as_people_write_it(read, text):
    assert read(text).optimum == pytest.approx(-12)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER, "no transitions"),
        (HEADER + DICE.replace("1/3", "1/4"), "state 'in', action 'stay'.* 0.916667"),
        (HEADER + DICE.replace("1/3", "03-Jan"), "line 3: write the chance"),
        (HEADER + DICE.replace("1/3", "1/0"), "line 3: write the chance"),
        (HEADER + DICE.replace("10", "ten"), "line 4: the reward 'ten'"),
        (HEADER + DICE.replace("in,quit", ",quit"), "line 4: the state is missing"),
        (HEADER + DICE.replace("stay,in", "stay,In"), "line 2: 'In' has no moves"),
        (HEADER + "0,a,1.0,1,1\n1,a,2.0,1,1\n", "'1.0' has no moves"),
        (HEADER + DICE + "Total\n", "line 5"),
        ("state,action,next,chance\na,go,b,1\n", "rewards"),
        ("state,action,result,chance,reward\n" + DICE, "headed next"),
        ("Zustand,Aktion,Folge,Chance,Kosten\n" + DICE, "unknown columns"),
        ("a,go,b,1\nb,go,c,2\n", "unknown columns"),
        ("0,0,1/2,1,4\n0,0,1/2,2,4\n1,0,1/1,2,4\n", "unknown columns"),
        (HEADER[:-1] + ",world\na,go,b,1,1,discont = 0.5\n", "did you mean 'discount'"),
        (HEADER[:-1] + ",world\na,go,b,1,1,base = 'maze'\n", "exactly one"),
    ],
)
def test_what_is_unclear_is_never_a_graph(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "from,to,cost,action\na,s,3,walk\n",
        "source,target,weight,probability\na,s,3,0.5\n",
        "state,next state,cost\na,s,3\n",
        ",a,s,p,r\na,0,3,-1,-1\ns,-1,0,1.5,-1\np,-1,-1,0,1.5\nr,1.5,-1,-1,0\n",
    ],
)
def test_a_graph_is_never_a_table(read, text):
    assert read(text, start="a", targets=["s"], directed=True).route.cost == 3


def test_the_user_chooses_among_the_endings(read):
    world = read(HEADER + "a,go,win,0.5,4\na,go,lose,0.5,0\n", targets=["win"])
    assert (world.targets, world.optimum) == ((1,), -2)


def test_a_base_table_takes_a_worth_for_its_traps(read):
    text = '[world]\nbase = "gym:FrozenLake-v1"\ntrap_worth = -1'
    assert read(text).optimum == pytest.approx(-(14 - 3) / 17)


def test_too_many_transitions(read, monkeypatch):
    monkeypatch.setattr(table_module, "MAX_TRANSITIONS", 2)
    with pytest.raises(InputError, match="limit of 2 "):
        read(HEADER + DICE)
    with pytest.raises(InputError, match="limit of 2 "):
        table_from_arrays(FOREST, CUTS)


# The forest of the MDP toolbox, whose manual gives its values at discount 0.9.
FOREST = np.array([[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0]] * 3])
CUTS = np.array([[0, 0], [0, 1], [4, 2]])
EACH_WAY = np.broadcast_to(CUTS.T[:, :, None], FOREST.shape)


@pytest.mark.parametrize(
    ("chances", "rewards"),
    [
        (FOREST, CUTS),
        (FOREST.tolist(), CUTS.T),
        (FOREST, EACH_WAY),
        (FOREST, [0, 0, 4]),
        (FOREST.transpose(1, 0, 2), np.where(CUTS == 2, -np.inf, CUTS)),
        (FOREST.transpose(1, 2, 0), EACH_WAY.transpose(1, 2, 0)),
        ([*map(csr_matrix, FOREST)], csr_matrix(CUTS)),
        ([*map(csr_matrix, FOREST)], [*map(csr_matrix, EACH_WAY)]),
    ],
)
def test_arrays_in_the_shapes_of_the_toolboxes(chances, rewards):
    world = table_from_arrays(chances, rewards, discount=0.9)
    assert world.optimal.values == pytest.approx([26.244, 29.484, 33.484])


def test_a_cube_needs_its_axes_named():
    chances, rewards = [[[1, 0], [1, 0]], [[0, 1], [0, 1]]], [0, 1]
    with pytest.raises(InputError, match="give axes="):
        table_from_arrays(chances, rewards)
    optima = [
        table_from_arrays(chances, rewards, axes=axes, discount=0.5).optimum
        for axes in ("action,state,next", "state,action,next")
    ]
    assert optima == pytest.approx([-1, 0])


@pytest.mark.parametrize(
    ("chances", "rewards", "cause"),
    [
        (FOREST[0], CUTS, "P has the shape"),
        (FOREST, [1, 2], "R has the shape"),
        ([[[1], [1, 2]]], CUTS, "must hold numbers"),
        (FOREST * 0.9, CUTS, "add up to 0.9,"),
        (FOREST * [[1], [1], [0]], CUTS, "state '2', action '0'.* add up to 0,"),
        (FOREST, CUTS * np.nan, "a reward must be"),
    ],
)
def test_bad_arrays(chances, rewards, cause):
    with pytest.raises(InputError, match=cause):
        table_from_arrays(chances, rewards)


def worlds_with_chance():
    named = {name: load_world(name) for name in [*bundled_scenarios(), "gym:Taxi-v4"]}
    named = {name: world for name, world in named.items() if not world.is_sure}
    names = ["=1+1", "a;b", '"', "# c", "1,5", "01", "1", "a\nb", "state", "x: y", "x"]
    rows = [(a, a, b, 1, -0.1, 0.5) for a, b in pairwise(names)]
    named["odd names"] = Table.from_transitions(rows, targets=[], states=sorted(names))
    named["lake"] = load_world("gym:FrozenLake-v1").edited(
        Edit(trap=["1"], worth=[["5", "start"], ["7", -2]], rewards=[["2", 0.1]], discount=0.9)
    )
    edit = Edit(starts=[(2, 1), (1, 3)], start_weights=[1, 3], ice=[[1, 2, 0.5]], noise=0.25)
    named["icy"] = load_world("russell-norvig").edited(edit).edited(Edit(cut=[((1, 1), (2, 1))]))
    named["roads"] = load_world("graph").edited(Edit(slip=0.1, uncertain=[("1", "2", 0.5)]))
    return named


WORLDS = worlds_with_chance()
FORMATS = {"maze": ["txt", "toml"], "table": ["csv", "tsv", "toml"], "graph": ["toml"]}


@pytest.mark.parametrize("name", WORLDS)
def test_an_export_keeps_every_rule(name, tmp_path):
    world = WORLDS[name]
    for suffix in FORMATS[world.noun]:
        export_world(world, tmp_path / f"world.{suffix}")
        again = load_world(tmp_path / f"world.{suffix}")
        assert describe_world(again) == describe_world(world)
        np.testing.assert_array_equal(again.optimal.q, world.optimal.q)


@pytest.mark.parametrize("suffix", ["csv", "graphml"])
def test_a_format_that_would_drop_a_rule_is_refused(suffix, tmp_path):
    assert isinstance(WORLDS["roads"], Graph)
    with pytest.raises(InputError, match=r"graph's slip.*\.toml"):
        export_world(WORLDS["roads"], tmp_path / f"world.{suffix}")
    assert not [*tmp_path.iterdir()]


ROUNDS = 150
VALUES = ["nan", "inf", "-1", "0", "1e999", "1e99", "2.5", "9" * 30, '"x"', '""', "true", "[]"]
VALUES += ["[[]]", "[1, 1]", "[[1, 1]]", "{}", "1979-05-27", '"start"', "", ",", "]", "\n"]


@pytest.mark.parametrize(
    ("name", "suffix"),
    [
        *(("icy", "txt"), ("windy", "txt"), ("teleports", "toml"), ("roads", "toml")),
        *(("lake", "csv"), ("river-swim", "csv"), ("river-swim", "toml"), ("lake", "toml")),
    ],
)
def test_a_damaged_value_gives_a_world_or_an_input_error(name, suffix, tmp_path):
    path, dice, usable = tmp_path / f"world.{suffix}", random.Random(name), 0
    export_world(WORLDS[name], path)
    text = path.read_text("utf-8")
    spans = [found.span() for found in re.finditer(r'"\w+"|[-\d.]+|\[[^][]*\]', text)]
    for _ in range(ROUNDS):
        low, high = dice.choice(spans[: dice.choice([12, 40, None])])
        path.write_text(text[:low] + dice.choice(VALUES) + text[high:], "utf-8")
        with suppress(InputError):
            world = load(path).world
            assert world.flaw or not np.isnan(world.optimum)
            usable += 1
    assert 0 < usable < ROUNDS
