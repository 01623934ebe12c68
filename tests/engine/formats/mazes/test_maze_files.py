"""Maze text, micromouse mazes, Moving AI maps and arrays."""

import math
from pathlib import Path

import numpy as np
import pytest

from engine import InputError, OpenQuestionError, load_world
from engine.formats.objects import maze_from_array
from engine.worlds.maze import EAST, SOUTH

SAMPLES = Path(__file__).parents[1] / "samples"
CONTEST = (SAMPLES / "contest.txt").read_text()


@pytest.mark.parametrize(
    "text",
    [
        "S.#.\n#..G\n",
        "\ufeffsf#f\r\n\r\n#ffg\r\n",
        "My first maze\n\n  S.#.\n  #..G",
        '[\n    "S.#.",\n    "#..G"\n]',
        "S;.;#;.\n#;.;.;G\n;;;\n",
        "S . # .\n# . . G\n",
        "S #.\n#  G\n",
        "0,0,1,0\n1,0,0,0\n",
        "0010\n1000\n",
    ],
)
def test_every_form_gives_the_same_maze(read, text):
    maze = read(text, start="1,1", targets=["4,2"])
    assert (maze.width, maze.ground.tolist(), maze.optimum) == (4, [0, 0, 1, 0, 1, 0, 0, 0], 4)


@pytest.mark.parametrize(
    "text",
    [
        CONTEST,
        CONTEST.replace("o", "+").replace("\n", "\r\n") + "\r\n",
        "The final\n\n" + "".join(f"   {line}  \n" for line in CONTEST.splitlines()) + "3 by 3\n",
        "+--+--+--+\n|     |  |\n+  +--+  +\n|  |     |\n+  +  +--+\n|        |\n+--+--+--+",
        "0 0 0 0 1 1\n0 1 0 1 0 1\n0 2 1 0 0 1\n1 0 0 0 1 0\n1 1 1 0 0 1\n1 2 1 1 1 0\n"
        "2 0 1 1 1 0\n2 1 0 1 1 0\n2 2 1 1 0 1\n",
    ],
)
def test_a_contest_maze_runs_from_the_corner_to_the_centre(read, text):
    maze = read(text)
    assert maze.fences.tolist() == [0, EAST | SOUTH, 0, EAST, 0, SOUTH, 0, 0, 0]
    assert (maze.place(maze.start), maze.targets, maze.optimum) == ((1, 3), (4,), 2)


def test_marks_in_a_contest_maze_count(read):
    maze = read(CONTEST.replace("|       |   |", "| S     | G |"))
    assert (maze.start, maze.targets, maze.optimum) == (0, (2,), 6)


def test_binary_cells_run_up_the_columns(read):
    cells = bytearray(256)
    cells[0], cells[16 * 2 + 15] = 2, 4  # east of the start, and under the third of the top row
    maze = read(bytes(cells))
    assert {maze.place(cell): maze.fences[cell] for cell in np.flatnonzero(maze.fences)} == {
        (1, 16): EAST,
        (3, 1): SOUTH,
    }
    assert (len(maze.targets), maze.optimum) == (4, 14)


def test_moving_ai_letters_are_terrain_and_corners_are_not_cut():
    with pytest.raises(OpenQuestionError, match="--start COLUMN,ROW") as asked:
        load_world(SAMPLES / "field.map")
    assert (asked.value.world.start, asked.value.world.targets) == (1, ())
    with pytest.raises(InputError, match="1,1 is a wall"):
        load_world(SAMPLES / "field.map", start="1,1")
    assert load_world(SAMPLES / "field.map", start="1,2", targets=["3,1"]).optimum == 3


def test_moving_ai_has_eight_moves_unless_told(read):
    text, ends = (
        "type octile\nheight 2\nwidth 2\nmap\n..\n..\n",
        {"start": "1,1", "targets": ["2,2"]},
    )
    assert read(text, **ends).optimum == pytest.approx(math.sqrt(2))
    assert read(text, moves=4, **ends).optimum == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S..\n\n.#\n..G\n", "line 3: 2 cells, where the first row has 3"),
        ("S.x\n..G\n", "meant by 'x' .1 cell.; give --legend"),
        ("S..\n.SG\n", "line 2: a second start"),
        ("S.G\nmoves = 6\n", "line 2: moves"),
        ("S..\n...\n", "marks no target"),
        (CONTEST.replace("|   |       |", "|   |      |"), "line 4: 12 characters"),
        (CONTEST.replace("|   |       |\n", ""), "line 4: expected a row of cells"),
        (CONTEST[:-14], "line 6: the maze ends"),
        ("0 0 1 1 1 1\n1 1 1 1 1 1\n0 1 1 1 1 1\n", "no line gives the cell 1 0"),
        ("0 0 1 1 1 1\n99999 99999 1 1 1 1\n", "past the limit"),
        ("type octile\nheight 99999\nwidth 99999\nmap\n", "past the limit"),
        ("type octile\nheight 2\nwidth 2\nmap\n..\n.\n", "line 6: 1 cells"),
        ("type octile\nheight 2\nwidth 2\nmap\n..\n", "line 5: 1 rows"),
        ("type octile-corner\nheight 2\nwidth 2\nmap\n00\n00\n", "not octile-corner"),
    ],
)
def test_a_fault_is_named(read, text, message):
    with pytest.raises(InputError, match=f"input.dat: .*{message}"):
        read(text)


def test_frozen_lake_as_a_list_on_one_line(read):
    assert read('["SFF", "HHF", "GFF"]').optimum == 6


def test_a_maze_from_python():
    walls = np.array([[0, 1, 0], [0, 0, 0]])
    for cells in walls, walls == 1, [".#.", "..."]:
        assert maze_from_array(cells, start=(1, 1), targets=[(3, 1)]).optimum == 4
    assert maze_from_array(np.array(["SHG", "FFF"], "c")).optimum == 4
    with pytest.raises(InputError, match="meant by '2'"):
        maze_from_array(walls * 2)
    assert maze_from_array(walls * 2, legend={2: 5}, start=(1, 1), targets=[(2, 1)]).optimum == 5
