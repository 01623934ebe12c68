"""A damaged file gives a usable world or an InputError, and nothing else."""

import random
from contextlib import suppress
from pathlib import Path

import pytest

from engine import InputError, load_world
from engine.formats.choices import Choices, OpenQuestionError
from engine.formats.export import export_world
from engine.formats.world_file import read_world
from tests.engine.formats import dialects

SAMPLES = sorted(Path(__file__).with_name("samples").iterdir())
SCRAPS = [bytes([mark]) for mark in b"\0\t\n\r \"#',-.01;<>=[]{}|o+SG\\\xff"]
SCRAPS += [b"nan", b"inf", b"1e999", b"9" * 5000, b"-1", b"/*", b"&x;", b"\n\n", b",,,"]
SCRAPS += [text.encode() for text in ("²", "٣", "ß", "\u2028", "\xa0", "\x85", "\x0c", "−")]
ROUNDS = 300


def mutated(data, dice):
    for _ in range(dice.randint(1, 4)):
        low = dice.randrange(len(data) + 1)
        high = min(len(data), low + dice.choice([0, 1, 1, 3, 20, 10_000]))
        lines = data.splitlines(keepends=True)
        data = dice.choice(
            [
                data[:low] + data[high:],
                data[:low] + dice.choice(SCRAPS) + data[high:],
                data[:low] + dice.choice(SCRAPS) + data[low:],
                data[:high] + data[low:],
                data.replace(data[low : low + 1] or b" ", dice.choice(SCRAPS)[:5]),
                b"".join(dice.sample(lines, dice.randint(0, len(lines)))),
            ]
        )
    return data


def usable_share(data, path, rounds=ROUNDS):
    dice, usable = random.Random(path.name), 0
    for _ in range(rounds):
        with suppress(InputError):
            try:
                world = read_world(path, mutated(data, dice), Choices())
            except OpenQuestionError as question:
                world = question.world
            assert world.optimum >= 0
            assert 0 <= world.start < world.states
            assert world.dynamics.successor.max(initial=0) < world.states
            usable += 1
    return usable / rounds


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_damaged_samples(path):
    assert 0 < usable_share(path.read_bytes(), path) < 1


@pytest.mark.parametrize(
    ("world", "name"), [("roads@6", "g.csv"), ("roads@6", "g.graphml"), ("braided@4", "m.txt")]
)
def test_damaged_exports(tmp_path, world, name):
    export_world(load_world(world, moves=8 if name == "m.txt" else None), tmp_path / name)
    assert 0 < usable_share((tmp_path / name).read_bytes(), tmp_path / name) < 1


@pytest.mark.parametrize("seeds", [range(12), pytest.param(range(12, 100), marks=pytest.mark.long)])
def test_damaged_dialects(tmp_path, seeds):
    shares = []
    for seed in seeds:
        dice = random.Random(seed)
        cells, graph = dialects.random_maze(dice), dialects.random_graph(dice)
        write = dice.choice([dialects.written_maze, dialects.written_maze, dialects.drawn_maze])
        for content, *_ in write(cells, dice), dialects.written_graph(graph, dice):
            shares.append(usable_share(content, tmp_path / str(seed), rounds=25))
    assert 0 < sum(shares) < len(shares)


def test_a_damaged_binary_maze(tmp_path):
    assert 0 < usable_share(bytes(range(16)) * 16, tmp_path / "m.maz") < 1
