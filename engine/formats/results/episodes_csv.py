"""CSV with a row for each episode."""

import functools
import re
from collections.abc import Generator
from pathlib import Path

import msgspec
import numpy as np

from engine.disk import replacing
from engine.formats.safe_csv import as_text
from engine.mdp.dynamics import Outcome
from engine.simulation.loop import Episodes
from engine.simulation.scenario import Scenario

_MEASURES: tuple[str, ...] = (
    "episode",
    "steps",
    "cost",
    "outcome",
    "optimum",
    "waste",
    "greedy_cost",
)
_MEASURES += ("return", "regret")
HEADER = ",".join(("world", "agent", "seed", *_MEASURES)).encode() + b"\n"
_OUTCOMES = np.array([msgspec.Raw(outcome.name.lower()) for outcome in Outcome], object)


def episode_rows(world: str, agent: str, seed: int, episodes: Episodes) -> bytes:
    """The lines that go under HEADER."""
    if not len(episodes):
        return b""
    # A JSON encoder spells numbers several times faster than the csv module.
    columns = (_OUTCOMES[episodes[m]] if m == "outcome" else episodes[m] for m in _MEASURES)
    text = msgspec.json.encode(list(zip(*(column.tolist() for column in columns), strict=True)))
    start = b"%s,%s,%d," % (_field(world), _field(agent), seed)
    rows = text[2:-2].replace(b"null", b"").replace(b"],[", b"\n" + start)
    return start + rows + b"\n"


def export_episodes(
    path: str | Path, scenario: Scenario, clock: int
) -> Generator[float, None, None]:
    """Replay each agent until the clock reads `clock`, and write the episodes that it finished.

    It works as you iterate, yielding the share that is done. Close it to cancel: no file changes.
    """
    world = scenario.name or scenario.title
    with replacing(Path(path)) as draft, draft.open("wb") as file:
        file.write(HEADER)
        for lane, agent in enumerate(scenario.agents):
            run = scenario.run(lane)
            for episodes in run.advance(clock=clock):
                file.write(episode_rows(world, agent, scenario.seed, episodes))
                yield (lane + run.clock / clock) / len(scenario.agents)


@functools.lru_cache(maxsize=64)
def _field(text: str) -> bytes:
    text = as_text(text)
    if re.search(r'[,;"\t\r\n]', text):  # some spreadsheets split at a semicolon or a tab too
        text = '"' + text.replace('"', '""') + '"'
    return text.encode(errors="replace")
