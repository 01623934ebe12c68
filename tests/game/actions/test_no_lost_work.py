"""Whatever a person does in the window, a save is true to it, and nothing they made is lost."""

import random
from pathlib import Path

import pytest
from msgspec import structs

import engine
from engine import Graph, Table
from engine.bundled import ASSETS
from engine.formats.export import export_world
from engine.lessons.file import load_lesson
from engine.race.history import replays_alike
from engine.worlds.edit import LAYERS
from engine.worlds.world import WALL
from game.state.storage import recent_folder, recent_work


def picture(world):
    """A world as sets of facts, whatever its numbering."""
    world = world.tidied()
    facts = {
        ("start", world.name(world.start)),
        *(("target", world.name(t)) for t in world.targets),
    }
    facts |= {("ground", world.name(s), int(kind)) for s, kind in enumerate(world.surface)}
    facts |= rules_in(dict(world.rules.described()))
    if isinstance(world, Table):
        facts |= {("transition", row[:3], row[3:]) for row in world.transitions}
    if isinstance(world, Graph):
        edges = zip(world.tails, world.heads, world.costs, strict=True)
        facts |= {("edge", frozenset(map(world.name, (a, b))), cost) for a, b, cost in edges}
    return facts


def rules_in(keys):
    """Of a world or of a change. The rows of a layer begin with their place."""
    facts = {("rule", name, keys[name]) for name in ("slip", "discount", "noise") if keys.get(name)}
    for layer, width in LAYERS.items():
        for row in keys.get(layer, ()):
            facts.add((layer, ",".join(map(str, row[:-width])), tuple(row[-width:])))
    return facts


def things_in(scenario):
    """What a user may have made, whether it is in the world already or still to come."""
    things = picture(scenario.world)
    for change in scenario.changes:
        things |= rules_in(structs.asdict(change))
        things |= {("ground", "{},{}".format(*cell), WALL) for cell in change.wall}
        things |= {("ground", "{},{}".format(*cell), 0) for cell in change.clear}
        things |= {("ground", name, 0) for name, _, _ in change.nodes}
        things |= {("edge", frozenset((a, b)), c) for a, b, c in change.connect + change.costs}
    return things


def kept_things():
    return set().union(*(things_in(engine.load(path)) for path in recent_work()))


def write_copies(lab):
    lab.window.worker.do(lambda inner: lab.window.worker.autosave.keep(inner, now=True))
    lab.settle()


def checksums(lab):
    return [lane.history.checksum for lane in lab.frame.lanes]


class User:
    """Each method is something that a person does. `made` is what they have not taken back."""

    def __init__(self, lab, seed, with_chance):
        self.with_chance = with_chance
        self.lab, self.rng, self.made = lab, random.Random(seed), {}
        self.fresh_costs = (3 + count / 8 for count in range(1000))

    def run(self):
        self.lab.run_to(self.lab.frame.clock + self.rng.choice([1, 40, 600]))

    def rewind(self):
        self.lab.run_to(self.rng.choice([0, self.rng.randint(0, self.lab.frame.horizon)]))

    def edit(self):
        lab, dice = self.lab, self.rng
        lab.window.focus = lane = dice.randrange(len(lab.frame.lanes))
        world = lab.frame.lanes[lane].world
        # Half of the edits are of what an earlier one made.
        if self.with_chance and (isinstance(world, Table) or dice.random() < 0.7):
            thing = self.edit_rules(world)
        elif not isinstance(world, Graph):
            cell = dice.choice([(2, 2), (3, 4), (dice.randint(2, 5), dice.randint(2, 5))])
            is_wall = world.surface[world.state(cell)] == WALL
            lab.key("E" if is_wall else "W")
            lab.drag(lab.at(cell, lane))
            thing = "ground", "{},{}".format(*cell), 0 if is_wall else WALL
        elif (kind := dice.choice(["node", "edge", "cost", "cost"])) == "node":
            before, board = things_in(lab.frame.scenario), lab.window.screen.boards[lane].rect
            lab.key("N")
            lab.drag((board.x + 6, board.y + dice.randint(6, board.height - 6)))
            lab.settle()
            if not (new := things_in(lab.frame.scenario) - before):
                return  # the click fell on a node
            (thing,) = new
        else:
            edge, cost = dice.choice([-1, 3]), next(self.fresh_costs)
            ends = world.names[world.tails[edge]], world.names[world.heads[edge]]
            if kind == "edge":
                ends = world.names[-1], dice.choice(world.names[:5])
            lab.window.editor.change(**{"connect" if kind == "edge" else "costs": [(*ends, cost)]})
            thing = "edge", frozenset(ends), cost
        lab.settle()
        assert thing in things_in(lab.frame.scenario), lab.window.messages.notice
        self.made[thing[:2]] = thing

    def edit_rules(self, world):
        """Each amount is new, and no place is one that the eraser or a wall comes to."""
        amount, dice = next(self.fresh_costs) / 200, self.rng
        place = (
            (world.names[dice.randrange(5)],) if world.noun != "maze" else (6, dice.randint(2, 5))
        )
        rows = {
            "rewards": (-amount,),
            "ice": (amount,),
            "wind": (0, -1),
            "portals": (1, 3, -amount),
        }
        keys = {"slip": amount, "discount": 1 - amount, "noise": amount}
        keys |= {layer: [(*place, *row)] for layer, row in rows.items()}
        name = dice.choice([name for name in keys if name in world.edits])
        self.lab.window.editor.change(**{name: keys[name]})
        (thing,) = rules_in({name: keys[name]})
        return thing

    def edit_later(self):
        self.lab.key("C")
        self.edit()
        self.lab.key("C")

    def restart(self):
        before = things_in(self.lab.frame.scenario) & {*self.made.values()}
        self.lab.key("R")
        self.lab.settle()
        assert before <= things_in(self.lab.frame.scenario)

    def change_agent(self):
        self.lab.space.scenarios.set_agent(1, self.rng.choice(["sfw", "ql", "entropy"]))

    def take_back(self):
        before, frame = things_in(self.lab.frame.scenario), self.lab.frame
        if frame.scheduled and frame.clock == frame.horizon and self.rng.random() < 0.3:
            self.lab.window.editor.unschedule(self.rng.choice([*frame.scheduled]))
        else:
            self.lab.key(self.rng.choice(["Ctrl+Z", "Ctrl+Z", "Ctrl+Y"]))
        self.lab.settle()
        gone = before - things_in(self.lab.frame.scenario)
        self.made = {key: thing for key, thing in self.made.items() if thing not in gone}

    def open_another(self):
        worlds = ["empty@6x6", "graph"] + ["river-swim"] * self.with_chance
        self.lab.space.opening.open(self.rng.choice(worlds), ["entropy", "sfw"])

    def reopen(self):
        before = self.lab.frame.clock, checksums(self.lab), self.lab.frame.scheduled.keys()
        self.lab.drop(Path("work.toml").absolute())
        self.lab.settle()
        assert before == (
            self.lab.frame.clock,
            checksums(self.lab),
            self.lab.frame.scheduled.keys(),
        )

    def save_and_check(self):
        lab = self.lab
        Path("work.toml").unlink(missing_ok=True)
        lab.choose_file("Ctrl+S", "work")
        lab.settle()
        saved = engine.load("work.toml")
        assert saved.reached.checksums == tuple(checksums(lab)) and replays_alike(saved)
        assert picture(engine.load_world("work.toml")) == picture(lab.frame.lanes[0].world)
        assert things_in(saved) >= things_in(lab.frame.scenario) & {*self.made.values()}


DOINGS = [User.run] * 4 + [User.edit] * 4 + [User.edit_later] * 3 + [User.rewind] * 2
DOINGS += [User.restart, User.change_agent, User.take_back, User.open_another, User.reopen]


SURE = [
    pytest.param(world, seed, False, marks=[pytest.mark.long] * (seed > 0))
    for world in ("empty@6x6", "graph")
    for seed in range(3)
]
WITH_CHANCE = [
    pytest.param(world, 3, True, marks=pytest.mark.long)
    for world in ("empty@6x6", "graph", "river-swim")
]


@pytest.mark.parametrize(("world", "seed", "with_chance"), SURE + WITH_CHANCE)
def test_any_mix_of_doings_saves_truly_and_loses_nothing(window, world, seed, with_chance):
    lab = window(world, ["entropy", "sfw", "ql"], size=(1024, 640))
    user = User(lab, f"{world} {seed}", with_chance)
    user.save_and_check()
    for _ in range(40):
        user.rng.choice(DOINGS)(user)
        lab.pause()
        user.save_and_check()
        if missing := {*user.made.values()} - things_in(lab.frame.scenario):
            write_copies(lab)
            assert missing <= kept_things()
    assert user.made


@pytest.mark.parametrize("clock", [100, 2000])
@pytest.mark.parametrize("act", ["paint", "restart"])
def test_what_is_scheduled_outlasts_a_save_an_edit_and_a_restart(window, clock, act):
    lab = window("blocking-maze")
    lab.run_to(clock)
    lab.choose_file("Ctrl+S", "work")
    lab.settle()
    lab.drop(Path("work.toml").absolute())
    lab.settle()
    assert lab.frame.horizon == clock
    lab.run_to(100)
    lab.drag(lab.at((2, 2))) if act == "paint" else lab.key("R")
    lab.settle()
    assert [*lab.frame.scheduled] == ["step 1001"]
    assert lab.window.lane.world.optimum == 10
    lab.run_to(1500)
    assert lab.window.lane.world.optimum == 16


def test_a_change_that_is_scheduled_by_step_can_be_called_off(window):
    lab = window("blocking-maze", size=(1366, 1400))
    lab.run_to(100)
    lab.click("drop step 1001")
    lab.run_to(1500)
    assert lab.window.lane.world.optimum == 10


def with_seven_walls(window):
    lab = window("empty@9x9")
    lab.run_to(50)
    lab.drag(lab.at((2, 2)), lab.at((8, 2)))
    lab.run_to(90)
    lab.key("Home")
    lab.settle()
    return lab


def walls(things):
    return sum(thing[0] == "ground" and thing[2] == WALL for thing in things)


def test_a_restart_in_the_past_keeps_the_edits(window):
    lab = with_seven_walls(window)
    lab.key("R")
    lab.settle()
    assert (lab.frame.clock, walls(picture(lab.window.lane.world))) == (0, 7)


def test_a_future_that_an_edit_drops_stays_in_recent_work(window):
    lab = with_seven_walls(window)
    lab.drag(lab.at((5, 5)))
    write_copies(lab)
    assert {walls(things_in(engine.load(path))) for path in recent_work()} >= {1, 7}


def test_recent_work_is_never_pushed_out(window):
    lab = window("empty@6x6")
    for _ in range(35):
        lab.drag(lab.at((2, 2)))
        lab.key(">")
        lab.settle()
    write_copies(lab)
    assert sum(bool(engine.load(path).changes) for path in recent_work()) == 35


def test_a_copy_that_failed_is_tried_again_at_the_quit(window):
    lab = window("empty@6x6")
    recent_folder().parent.mkdir(exist_ok=True)
    recent_folder().write_text("in the way")
    lab.drag(lab.at((2, 2)))
    lab.key(">")
    write_copies(lab)
    assert "No copy" in lab.window.messages.notice.text
    recent_folder().unlink()
    lab.app.close()
    assert walls(kept_things()) == 1


def test_two_nodes_for_later_are_two_nodes(window):
    lab = window("graph")
    board = lab.window.screen.boards[0].rect
    lab.key("C", "N")
    for y in 10, 60:
        lab.drag((board.x + 6, board.y + y))
        lab.settle()
    lab.run_to(3000)
    assert lab.window.lane.world.states == 16


@pytest.mark.parametrize("typed", ["trial.a", "trial.1", "trial.csv"])
def test_saving_asks_about_the_name_that_it_will_write(window, typed):
    (old := Path(f"{typed}.toml")).write_text("mine")
    lab = window()
    lab.choose_file("Ctrl+S", typed)
    lab.settle()
    assert old.read_text() == "mine" and lab.zone("Replace")


def test_a_save_in_a_lesson_holds_the_lesson_and_the_work(window, tmp_path):
    (folder := tmp_path / "course").mkdir()
    export_world(engine.Maze.empty(5, 5), folder / "field.txt")
    text = '# My notes\nworld = "field.txt"\n[[slides]]\ncaption = "One"\nsteps = 9\n'
    (folder / "mine.toml").write_text(text + '[[slides]]\ncaption = "Two"\n')
    lab = window(str(folder / "mine.toml"))
    lab.key("PgDn")
    lab.pause()
    lab.drag(lab.at((3, 3)))
    lab.run_to(200)
    for name, opened in ("copy", "copy.toml"), ("again", "again.toml"):
        before = checksums(lab)
        lab.choose_file("Ctrl+S", name)
        lab.settle()
        assert Path(opened).read_text().startswith(text)
        lab = window(opened)
        assert (lab.space.teacher.slide.caption, lab.frame.clock) == ("Two", 200)
        assert checksums(lab) == before and walls(picture(engine.load_world(opened))) == 1
        with Path(opened).open("a") as file:
            file.write(f'\n[[slides]]\ncaption = "{name}"\n')
        lab = window(opened)
    assert [slide.caption for slide in load_lesson("again.toml").slides][2:] == ["copy", "again"]


@pytest.mark.parametrize("number", range(1, 9))
def test_each_bundled_lesson_can_be_saved(window, number):
    lab = window(f"lesson:{number}")
    lab.choose_file("Ctrl+S", "copy")
    lab.settle()
    (source,) = (ASSETS / "lessons").glob(f"{number}-*")
    assert len(load_lesson("copy.toml").slides) == source.read_text("utf-8").count("[[slides]]")


def test_an_edit_on_a_slide_is_kept_when_the_page_is_turned(window):
    lab = window("lesson:4")
    lab.drag(lab.at((2, 1)))
    lab.settle()
    lab.key("PgDn")
    write_copies(lab)
    assert ("ground", "2,1", WALL) in kept_things()


def test_a_new_world_stays_paused_and_waits_for_a_person(window):
    lab = window()
    lab.space.opening.new_world("empty")
    lab.settle()
    assert (lab.frame.scenario.name, lab.frame.clock) == ("empty:1", 0)
    for keys in ("P", "D"), ("Space", "D"), ("F2", "F1"):
        for key in keys:
            lab.key(key)
            lab.until(lambda: not lab.window.worker.has_jobs)
        assert lab.frame.human and not lab.window.worker.playing
