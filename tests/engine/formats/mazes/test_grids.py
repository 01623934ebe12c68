"""Grids of any symbols, and pictures."""

import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from engine import InputError, OpenQuestionError, load, load_world, save
from engine.worlds.maze import EAST, SOUTH
from engine.worlds.world import WALL

HOOK = "#####\n#S..#\n###.#\n#G..#\n#####\n"
WALLS = np.array([[mark == "#" for mark in row] for row in HOOK.split()])
ENDS = {"start": "2,2", "targets": ["2,4"]}


def drawn(symbols):
    return HOOK.translate(str.maketrans("#.SG", symbols))


def separated(text, separator):
    return "\n".join(map(separator.join, text.splitlines()))


def saved(image, kind="PNG"):
    image.save(file := io.BytesIO(), kind)
    return file.getvalue()


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        *map(drawn, ["% P.", "%-P.", "# AB", "X.SG", "w.SE", "#-SG", "XOAB", "10SG", "█ sg"]),
        separated(drawn("10SG"), ", "),
        separated(drawn("# SG"), " "),
        separated(drawn("X SG"), ";").replace(" ", ""),
        separated(HOOK, " | "),
        "5 5\n" + HOOK,
        "5\n5\n" + drawn("10SG"),
        "1 1\n3 1\n5 5\n" + HOOK,
        f"```text\n{HOOK}```\n",
        f"Level one\n\n{HOOK}\nS is the start, and G the goal",
        f'maze = """\\\n{HOOK}"""\n',
        f"maze = {HOOK.split()}\nstart = (1, 1)\n",
        f"# walls\nmaze = [\n{''.join(f'  {[*row]},  # a row{chr(10)}' for row in HOOK.split())}]",
        '{"name": "hook", "rows": ["#####", "#S..#", "###.#", "#G..#", "#####"]}',
        npy(np.array(HOOK.split())),
    ],
)
def test_the_usual_conventions_need_no_flag(read, text):
    maze = read(text)
    assert np.array_equal(maze.ground.reshape(5, 5) == WALL, WALLS)
    assert (maze.place(maze.start), maze.optimum) == ((2, 2), 6)


@pytest.mark.parametrize(
    "content",
    [
        str(WALLS.astype(int)),
        repr(WALLS.astype(float)),
        str(WALLS.tolist()).lower(),
        "int maze[5][5] = " + str(WALLS.astype(int).tolist()).translate({91: "{", 93: "}"}) + ";",
        "m = [1 1 1 1 1; 1 0 0 0 1; 1 1 1 0 1; 1 0 0 0 1; 1 1 1 1 1];",
        ",0,1,2,3,4\n0,1,1,1,1,1\n1,1,0,0,0,1\n2,1,1,1,0,1\n3,1,0,0,0,1\n4,1,1,1,1,1\n",
        npy(WALLS),
        npy(np.asfortranarray(WALLS, np.float32)),
        saved(Image.fromarray(~WALLS)),
        saved(
            Image.fromarray(np.pad(np.kron(~WALLS, np.ones((9, 9), bool)), 4, constant_values=1))
        ),
        saved(Image.fromarray(~WALLS).convert("L").resize((67, 67), 0), "JPEG"),
    ],
    ids=range(11),
)
def test_bits_and_pictures(read, content):
    maze = read(content, **ENDS)
    assert np.array_equal(maze.ground.reshape(5, 5) == WALL, WALLS)


@pytest.mark.parametrize(
    ("symbols", "unknown", "legend"),
    [
        ("*.SG", r"'\*' .18 cells.", "*=wall"),
        ("# OX", "'O' .1 cell. and 'X'", "o=start, x=target"),
        ("1023", "'2' .1 cell. and '3'", {2: "start", 3: "goal"}),
        ("1.SG", "'1'", "1=wall"),
        ("=~SG", "'=' .18 cells. and '~'", ["==wall,~=floor"]),
    ],
)
def test_any_other_symbol_is_shown_and_asked_about(read, symbols, unknown, legend):
    with pytest.raises(OpenQuestionError, match=f"{unknown}.*--legend") as asked:
        read(drawn(symbols))
    assert asked.value.missing == "legend"
    assert read(drawn(symbols), legend=legend).optimum == 6


def test_a_lone_f_may_be_the_finish(read):
    with pytest.raises(OpenQuestionError, match='--legend "F=target"'):
        read(drawn("#.SF"))
    assert read(drawn("#.SF"), legend=["F=target"]).optimum == 6


def test_if_1_is_floor_then_0_is_a_wall(read):
    assert read(drawn("01SG"), legend="1=floor").optimum == 6


def test_the_form_of_the_start_tells_a_maze_from_a_matrix(read):
    bits = "0,0,1,1\n1,0,0,1\n1,1,0,0\n1,1,1,0\n"
    assert read(bits, start="1,1", targets=["4,4"]).optimum == 6
    assert read(bits, start=0, targets=[1]).optimum == 2
    with pytest.raises(OpenQuestionError, match="--format matrix or --format grid"):
        read(bits)


@pytest.mark.parametrize(
    ("text", "choices", "message"),
    [
        ("4 5\n" + HOOK, {}, "line 1: '4 5' is neither a row nor the size"),
        ("#N/A!,1,1,1\n1,S,G,1\n1,1,1,1\n1,0,0,1", {}, "meant by '#N/A!'"),
        (HOOK, {"legend": "#=lava"}, "unknown meaning 'lava'"),
        (HOOK, {"legend": "wall"}, "write 'wall' like X=wall"),
        (HOOK, {"format": "gird"}, "did you mean 'grid'"),
        (HOOK, {"cost": "km"}, "--cost applies to graphs only"),
        (drawn("01SG"), {"start": "3,2"}, "3,2 is a wall .*'1' wall, '0' floor"),
        (npy(np.array([[{}]])), {}, "could run code"),
        (npy(np.zeros((2, 2, 2))), {}, "rows and columns"),
        (npy(WALLS)[:-3], {}, "no whole NumPy array"),
        (saved(Image.fromarray(WALLS))[:45], {}, "no whole picture"),
        ('{"a":' * 100_000, {}, "nests too deep"),
        ("[" * 100_000 + "]" * 100_000, {}, ""),
    ],
    ids=range(13),
)
def test_a_fault_is_named(read, text, choices, message):
    with pytest.raises(InputError, match=f"input.dat: .*{message}"):
        read(text, **choices)


@pytest.mark.parametrize("side", [6000, 2**20])
def test_a_vast_picture_is_refused_by_its_header(read, side):
    small = saved(Image.new("1", (1, 1)))
    header = b"IHDR" + struct.pack(">II", side, side) + small[24:29]
    with pytest.raises(InputError, match="past the limit"):
        read(small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:])


def test_noise_has_no_cells(read):
    noise = np.random.default_rng(0).integers(0, 255, (40, 40), np.uint8)
    with pytest.raises(OpenQuestionError, match="no grid of cells"):
        read(saved(Image.fromarray(noise)), **ENDS)


def test_a_picture_with_thin_walls(read):
    maze = load_world("perfect:3@9x7")
    walls, fences = np.ones((15, 19), bool), maze.fences.reshape(7, 9)
    walls[1::2, 1::2], walls[1::2, 2:-1:2], walls[2:-1:2, 1::2] = (
        0,
        fences[:, :-1] & EAST,
        fences[:-1] & SOUTH,
    )
    pixels = walls.repeat([2, 14] * 7 + [2], 0).repeat([2, 14] * 9 + [2], 1)
    found = read(saved(Image.fromarray(~np.pad(pixels, 5))), start="1,1", targets=())
    assert found.fences.tolist() == maze.fences.tolist()


@pytest.mark.parametrize(
    "content",
    [
        "+  +--+--+\n|        |\n+--+--+  +\n|\n+--+--+--+\n",
        " - - -\n|     |\n - -\n|     |\n - - -\n",
        " _ _ _\n|_ _  |\n|_ _ _|\n",
        'cell,E,W,N,S\n"(1, 1)",1,0,0,0\n"(1, 2)",1,1,0,0\n"(1, 3)",0,1,0,1\n'
        '"(2, 1)",1,0,0,0\n"(2, 2)",1,1,0,0\n"(2, 3)",0,1,1,0\n',
    ],
    ids=range(4),
)
def test_walls_between_cells(read, content):
    maze = read(content, start="1,1", targets=["1,2"])
    assert (maze.width, maze.height, maze.optimum) == (3, 2, 5)


def test_a_maze_with_a_way_in_has_no_contest_start(read):
    with pytest.raises(OpenQuestionError, match="marks no start"):
        read("+  +--+\n|     |\n+--+  +\n")


def test_a_scenario_keeps_the_choices_that_its_file_was_read_with(tmp_path):
    (tmp_path / "hook.txt").write_text(drawn("1023"))
    path = tmp_path / "mine.toml"
    path.write_text('[world]\nbase = "hook.txt"\nformat = "grid"\nlegend = "2=start,3=target"')
    scenario = load(path)
    assert "hook.txt: read as a grid of 5×5" in scenario.read_as
    save(scenario, path)
    (tmp_path / "hook.txt").unlink()
    assert load_world(path).optimum == 6
