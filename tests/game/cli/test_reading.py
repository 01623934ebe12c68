"""Every command says how it read a file, and takes the flags that settle it."""

import json

import pytest

TOLLS = "from,to,lanes,toll\na,b,1,2\nb,c,1,3\na,c,1,9\n"
FLAGS = "--undirected --start a --target c"
COMMANDS = "solve", "run --episodes 1", "export --out out.csv", "record --episodes 1 --out out.png"


@pytest.mark.parametrize("command", COMMANDS)
def test_it_asks_and_then_says_how_it_read_the_file(lab, tmp_path, command):
    (tmp_path / "tolls.csv").write_text(TOLLS)
    status, _, errors = lab(f"{command} tolls.csv {FLAGS}")
    assert (status, errors.count("\n")) == (2, 1)
    assert "'lanes' or 'toll'; give --cost" in errors
    status, _, errors = lab(f"{command} tolls.csv {FLAGS} --cost toll --format edges")
    assert status == 0
    assert errors.splitlines()[0] == (
        "wanderlab: tolls.csv: read as an edge list of 3 nodes and 3 two-way edges; "
        "costs from 'toll'; not used: 'lanes'"
    )


def test_a_legend_may_come_in_parts_and_standard_output_stays_clean(lab, tmp_path):
    (tmp_path / "maze.txt").write_text("a*b\n.*.\n...\n")
    status, output, _ = lab("solve maze.txt --json --legend *=wall,a=start --legend b=target")
    assert (status, json.loads(output)["shortest_cost"]) == (0, 6)


def test_a_world_with_no_file_has_nothing_to_say_and_no_use_for_the_flags(lab):
    assert lab("solve graph")[2] == ""
    assert "--cost applies only to the file" in lab("solve graph --cost km")[2]
