"""Random clicks, drags, keys, resizes and drops through the real event loop.

For a long run: python -m tests.game.monkey 200000
"""

import os
import random
import sys
import tempfile
from pathlib import Path

import pygame

from engine.bundled import ASSETS
from game.dialogs.browser import Browser
from tests.game.driver import Driver

_FILES = {
    "maze.txt": "S..#.\n.#.H3\n....G\n",
    "one.txt": "SG\n",
    "ragged.txt": "S..\n.G\n",
    "empty.csv": "",
    "edges.csv": "from,to,cost\na,b,1\nb,c,0\nc,a,2\nc,Zürich,9\nlone,lone,1\n",
    "thin.txt": "o---o---o\n| S |   |\no   o   o\n|     G |\no---o---o\n",
    "bandit.toml": """[world]
transitions = [["s", "a", "s", 1, 1, 2], ["s", "b", "s", 0.5, 4], ["s", "b", "s", 0.5, -3]]""",
    "earns.toml": '[world]\ntransitions = [["s", "on", "s", 1, 1], ["s", "off", "end", 1, 0]]',
    "newer.toml": "format = 99\n",
    "broken.py": "class Mine:\n  def act(self, state, actions): 1 / 0\n",
}
_WORLDS = ["russell-norvig", "teleports", "windy", "river-swim", "six-arms", "deep-sea"]
_WORLDS += ["frozen-lake", "gym:FrozenLake-v1", "gym:CliffWalking-v1", "gym:Taxi-v4"]
_SIZES = (1024, 640), (1100, 900), (1366, 850), (1920, 700)
_TYPED = "0", "1", "7", "0.5", "25", "-1", "1e9", "nan", "é", "", "x y", "40"


def pester(driver, folder, events, seed):
    """Post at least this many events. Every file that it may write or open is in `folder`."""
    dice, window_state, posted = random.Random(seed), driver.window, 0
    for name, text in _FILES.items():
        (folder / name).write_text(text, "utf-8")
    (folder / "mine.py").write_bytes((ASSETS / "agents/my_agent.py").read_bytes())
    droppable = [*_FILES, "mine.py", "missing.txt", "."]
    groups = driver.space.commands.groups.values()
    keys = [key for group in groups for each in group.values() for key in each.keys]
    keys += ["↑", "↓", "←", "→", "3", "7", "Alt+1", "Alt+3", "Alt+5", "Enter", "Esc", "Space"]
    keys += ["Shift+Tab"]

    def post(kind, **fields):
        nonlocal posted
        posted += 1
        pygame.event.post(pygame.Event(kind, **fields))

    def somewhere():
        zones = [zone for zone in driver.ui.input.zones if zone.rect]
        boards = [zone for zone in zones if zone.name.startswith("board")]
        rect = dice.choice(
            boards if boards and dice.random() < 0.4 else zones[-dice.choice([12, 999]) :]
        ).rect
        return dice.randrange(rect.left, rect.right), dice.randrange(rect.top, rect.bottom)

    driver.post = post
    while posted < events:
        luck = dice.random()
        if luck < 0.35:
            driver.post_drag(somewhere(), button=dice.choice([1] * 8 + [2, 3]))
        elif luck < 0.5:
            driver.post_drag(*(somewhere() for _ in range(dice.randint(2, 4))))
        elif luck < 0.53:  # a button that stays down while other things happen
            post(pygame.MOUSEBUTTONDOWN, pos=somewhere(), button=1)
        elif luck < 0.62:
            post(pygame.MOUSEMOTION, pos=somewhere())
            post(pygame.MOUSEWHEEL, x=0, y=dice.choice([-3, -1, 1, 4]))
        elif luck < 0.97 and driver.ui.input.entry:
            post(pygame.KEYDOWN, key=0, mod=0, unicode="")
            post(pygame.TEXTINPUT, text=dice.choice(_TYPED))
            driver.post_key(dice.choice(["Enter", "Enter", "Esc", "Tab", "Shift+Tab", "↓"]))
        elif luck < 0.97:
            driver.post_key(dice.choice(keys))
        elif luck < 0.98:
            driver.display.size = dice.choice(_SIZES)
        elif luck < 0.99:
            driver.space.opening.open(dice.choice(_WORLDS))
        else:
            post(pygame.DROPFILE, file=str(folder / dice.choice(droppable)))
        driver.app.turn()
        if dice.random() < 0.3:  # let the lab catch up, or the monkey would only ever see one world
            driver.until(lambda: not window_state.worker.has_jobs)
        if (
            window_state.worker.speed > 1e4 or driver.frame.clock > 2e5
        ):  # keep replays and exports short
            window_state.playback.set_speed(300)
            driver.space.scenarios.restart()
    return posted


def fence_in(folder, set_attribute=setattr):
    """Keep the file dialog inside `folder`, so that the monkey meets no file of anyone else's."""
    enter = Browser._enter

    def enter_within(browser, wanted):
        enter(browser, wanted if wanted.resolve().is_relative_to(folder) else folder)

    set_attribute(Browser, "_enter", enter_within)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        place = Path(scratch).resolve()
        os.environ["WANDERLAB_HOME"] = str(place / "home")
        os.chdir(place)
        fence_in(place)
        count = pester(Driver(size=_SIZES[0]), place, int(sys.argv[1]), " ".join(sys.argv[2:]))
        sys.stdout.write(f"{count:,} events, and no exception\n")
