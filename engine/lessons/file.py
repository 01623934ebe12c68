"""The lesson file: a scenario file with a summary and slides."""

import functools
import os
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct, structs

from engine.agents.baselines.human import Human
from engine.agents.catalog import Spec, agent_file, parse_spec
from engine.disk import decode, read_bytes, write_text
from engine.errors import InputError, located, unknown
from engine.formats.loading import UntrustedError, lesson_files, names_a_lesson, scenario_from_table
from engine.formats.scenario.file import (
    FORMAT,
    Positive,
    check_changes,
    parse_toml,
    toml_pairs,
    write_scenario,
)
from engine.lessons.claims import Claim
from engine.lessons.lesson import MAX_STEPS, About, Lesson, Pointer, Slide, Source, Task
from engine.lessons.markup import literal
from engine.lessons.measures import overlay_name
from engine.race.gauge import Gauge
from engine.simulation.change import Change, Count, checked
from engine.simulation.scenario import Scenario
from engine.simulation.timing import additions
from engine.simulation.variation import Axis
from engine.simulation.views import Views
from engine.worlds.rules import NUMBERS

Tables = tuple[dict[str, Any], ...]
Agents = Annotated[tuple[str, ...], Meta(min_length=1, max_length=4)]
Opening = Callable[[], Scenario]

OPENING = ("world", "agents", "seed", "max_steps")
PAUSES = ("steps", "episode", "episodes", "until")
_SLIDES = re.compile(rb"^[ \t]*(\[\[ *slides? *\]\]|slides *=)", re.M | re.I)
_SAVED_TABLE = re.compile(r"^\[\[?saved\b.*?(?=^[ \t]*\[\[?[ a-z]|\Z)", re.M | re.S)


class _File(Struct):
    slides: Annotated[Tables, Meta(min_length=1, max_length=500)]
    world: str | dict[str, Any]
    format: int = FORMAT
    title: str = ""
    summary: str = ""
    agents: Agents | None = None
    seed: Count | None = None
    episodes: Positive | None = None
    max_steps: Positive | None = None
    changes: Tables = ()
    reached: dict[str, Any] | None = None  # of a file that the window saved; slides begin at 0
    saved: dict[str, Any] | None = None


class _Saved(Struct):
    """Of the work that was saved in a lesson. Its other keys are a scenario's."""

    slide: Positive = 1
    folder: str = "."  # where the lesson's own files lie


class _Slide(Struct):
    caption: str
    question: str = ""
    options: Annotated[tuple[str, ...], Meta(max_length=4)] | None = None
    answer: Positive | None = None
    task: dict[str, Any] | None = None
    expect: str | tuple[str, ...] = ()

    speed: Annotated[float, Meta(ge=0.1, le=1e9)] | None = None
    show: tuple[str, ...] | None = None
    focus: Positive = 1
    why: bool = False
    luck: bool = False
    chart: str | None = None
    smooth: Annotated[int, Meta(ge=1, le=1000)] | None = None
    sweep: str | None = None
    tool: str | None = None
    paused: bool = False
    about: About | None = None
    point: dict[str, Any] | Tables = ()

    world: str | dict[str, Any] | None = None
    agents: Agents | None = None
    seed: Count | None = None
    max_steps: Positive | None = None
    changes: Tables = ()
    skip: Annotated[int, Meta(ge=0, le=MAX_STEPS)] = 0
    steps: Annotated[int, Meta(ge=0, le=MAX_STEPS)] = 0
    episode: Count = 0
    episodes: Count = 0
    until: str | tuple[str, ...] = ()


class _Task(Struct):
    text: str
    goal: str | Annotated[tuple[str, ...], Meta(min_length=1)]
    solution: Tables = ()
    moves: tuple[str, ...] = ()
    sliders: tuple[str, ...] | None = None


SLIDE_KEYS = _Slide.__struct_fields__
TOOLS = ("wall", "trap", "mud", "erase")


@functools.cache
def bundled_lessons() -> dict[str, Lesson]:
    """In teaching order. No world is built until a slide is cued."""
    return {name: read_lesson(file.read_text("utf-8")) for name, file in lesson_files().items()}


def is_lesson(name: str | Path) -> bool:
    """Whether `load_lesson` is the way to open it. It may still have a mistake."""
    if isinstance(name, str) and names_a_lesson(name):
        return True
    try:
        path = Path(name)
        return path.suffix.casefold() == ".toml" and bool(_SLIDES.search(read_bytes(path)))
    except InputError:
        return False


def load_lesson(name: str | Path) -> Lesson:
    """Open a bundled lesson, by its name or as "lesson:3", or a lesson file."""
    path = Path(name)
    if isinstance(name, str):
        bundled = bundled_lessons()
        known = bundled | {f"lesson:{n}": each for n, each in enumerate(bundled.values(), 1)}
        if _key(name) in known:
            return known[_key(name)]
        if names_a_lesson(name):
            raise InputError(f"{name}: the lessons are lesson:1 to lesson:{len(bundled)}")
        if re.fullmatch(r"[\w-]{0,64}", name) and not path.exists():
            raise unknown("file or lesson", name, bundled)
    with located(name):
        lesson = read_lesson(decode(read_bytes(path)), path)
        _check_against_worlds(lesson.slides)
        lesson.check_formulas()
    return lesson


def _key(name: str) -> str:
    return name.strip().casefold()


def save_lesson(lesson: Lesson, slide: int, work: Scenario, path: Path) -> None:
    """Write the lesson as its author did, and under it the work on the slide with this index."""
    folder = lesson.source.folder
    head: dict[str, object] = {"slide": slide + 1}
    if folder is not None:
        head["folder"] = folder.as_posix()
        with suppress(ValueError):  # it is on another drive
            head["folder"] = Path(os.path.relpath(folder, path.parent.resolve())).as_posix()
    saved = "[saved]", *toml_pairs(head), write_scenario(work, path.parent, "saved.")
    write_text(path, "\n".join([own_text(lesson), "", *saved]))


def own_text(lesson: Lesson) -> str:
    """What its author wrote, without any work that was saved under it."""
    return _SAVED_TABLE.sub("", lesson.source.text.replace("\r\n", "\n")).rstrip()


def read_lesson(text: str, path: Path | None = None) -> Lesson:
    """It builds no world, and so leaves some mistakes to be found when a slide is cued."""
    table = parse_toml(text)
    file = checked(_File, table)
    with located("[saved]"):
        given_keys = (file.saved or {}).keys() & _Saved.__struct_fields__
        saved = checked(_Saved, {key: table["saved"][key] for key in given_keys})
    folder = (path.parent if path else Path()) / saved.folder
    _refuse_code(file.agents or ())
    title = file.title or (path.stem if path else "")
    head = {key: table[key] for key in table.keys() - {"slides", "summary", "reached", "saved"}}
    opening = _opening(head | {"title": title, "world": file.world}, folder)
    agents = file.agents or opening().agents
    slides: list[Slide] = []
    for number, given in enumerate(file.slides, 1):
        with located(f"slide {number}"):
            slide = checked(_Slide, given)
            slide = _unmarked(slide) if file.format == 1 else slide
            _refuse_code(slide.agents or ())
            afresh = any(getattr(slide, key) is not None for key in OPENING)
            if afresh:
                opening, agents = _varied(opening, slide, folder), slide.agents or agents
            specs = [parse_spec(agent) for agent in agents]
            slides.append(_slide(slide, specs, opening if afresh or not slides else None))
    resumes_at = None if file.saved is None else min(saved.slide, len(slides)) - 1
    source = Source(text, path and folder.resolve(), resumes_at, path and path.resolve())
    return Lesson(title, _one_line(file.summary), slides, source)


def slide_tables(lesson: Lesson) -> list[dict[str, Any]]:
    """Each slide's keys as they were written, with its words as the present format has them."""
    tables = parse_toml(lesson.source.text)["slides"]
    for table, slide in zip(tables, lesson.slides, strict=True):
        table |= {"caption": slide.caption, "question": slide.question, "options": slide.options}
        if slide.task:
            table["task"]["text"] = slide.task.text
    return [*tables]


def _unmarked(slide: _Slide) -> _Slide:
    """Format 1 has no bold and no formulas."""
    task = slide.task
    if task and isinstance(task.get("text"), str):
        task = task | {"text": literal(task["text"])}
    options = slide.options and tuple(map(literal, slide.options))
    caption, question = literal(slide.caption), literal(slide.question)
    return structs.replace(slide, caption=caption, question=question, options=options, task=task)


def _refuse_code(agents: Iterable[str]) -> None:
    for agent in filter(agent_file, agents):
        raise InputError(f"{agent}: a lesson never runs a Python file; name a built-in agent")


def _opening(table: dict[str, Any], folder: Path) -> Opening:
    if isinstance(table["world"], str):
        table = table | {"world": {"base": table["world"]}}

    @functools.cache
    def opening() -> Scenario:
        try:
            return scenario_from_table(table, folder).as_script()
        except UntrustedError as error:  # there is no trust to offer
            _refuse_code(map(str, error.files))
            raise InputError(f"{error.files[0]}: a lesson never imports a module") from None

    return opening


def _varied(earlier: Opening, slide: _Slide, folder: Path) -> Opening:
    """What the slide does not name stays as it was at the last fresh start."""

    @functools.cache
    def opening() -> Scenario:
        scenario = earlier()
        if slide.world is not None:
            kept = {key: getattr(scenario, key) for key in ("title", "seed", "agents", "max_steps")}
            scenario = _opening(kept | {"world": slide.world}, folder)()
        scenario = scenario.with_agents(slide.agents or scenario.agents)
        scenario = replace(scenario, max_steps=slide.max_steps or scenario.max_steps)
        return scenario if slide.seed is None else replace(scenario, seed=slide.seed)

    return opening


def _slide(given: _Slide, agents: Sequence[Spec], opening: Opening | None) -> Slide:
    focus = given.focus - 1
    if focus >= len(agents):
        raise InputError(f"focus: there is no agent {given.focus}")

    def claims(key: str, texts: str | Iterable[str]) -> tuple[Claim, ...]:
        with located(key):
            texts = [texts] if isinstance(texts, str) else texts
            read = tuple(Claim(text, agents, focus) for text in texts)
            if key != "expect" and any(claim.is_over_seeds for claim in read):
                raise InputError("over_seeds can stand only in expect")
            return read

    task = None
    if given.task is not None:
        with located("task"):
            asked = checked(_Task, given.task)
            solution = (*_changes(asked.solution), *(Change(move=move) for move in asked.moves))
            sliders = _sliders(asked.sliders, solution, agents[focus])
            task = Task(_one_line(asked.text), claims("goal", asked.goal), solution, sliders)
    is_played = any(spec.kind is Human for spec in agents)
    free = task is not None or is_played
    pauses = [key for key in PAUSES if getattr(given, key)]
    if len(pauses) > 1:
        raise InputError(f"give only one of {' and '.join(pauses)}, to say where it pauses")
    if free and pauses:
        raise InputError(f"{pauses[0]}: a slide with a task or a human does not pause")
    options = given.options or ()
    if (given.options is None) if given.question else options:
        raise InputError("a question and two to four options go together, or else options = []")
    if (given.answer or 0) > len(options):
        raise InputError(f"answer: there is no option {given.answer}")
    if given.tool is not None and _key(given.tool) not in TOOLS:
        raise unknown("tool", given.tool, TOOLS)
    return Slide(
        caption=_one_line(given.caption),
        question=_one_line(given.question),
        options=tuple(map(_one_line, options)),
        answer=given.answer and given.answer - 1,
        task=task,
        expect=claims("expect", given.expect),
        speed=given.speed,
        show=given.show and tuple(map(overlay_name, given.show)),
        focus=focus,
        why=given.why,
        luck=given.luck,
        chart=None if given.chart is None else Gauge.named(given.chart),
        smooth=given.smooth,
        sweep=None if given.sweep is None else Axis.parse(given.sweep),
        tool=given.tool and _key(given.tool),
        paused=given.paused,
        about=given.about,
        pointers=_pointers(given.point, len(agents)),
        boards=len(agents),
        opening=opening,
        skip=given.skip,
        changes=_changes(given.changes),
        free=free,
        is_played=is_played,
        steps=given.steps,
        episode=given.episode,
        episodes=given.episodes,
        until=claims("until", given.until),
    )


def _sliders(
    named: Sequence[str] | None, solution: Sequence[Change], agent: Spec
) -> tuple[str, ...]:
    """Unless they are named, those that the solution moves."""
    known = [*agent.kind.parameters(), *NUMBERS]
    if named is None:
        used = dict.fromkeys(name for change in solution for name in (*change.set, *change.parts()))
        is_enough = all(name in known for name in used) and not any(c.at for c in solution)
        return tuple(used) if is_enough else ()
    for name in named:
        if _key(name) not in known:
            raise unknown("slider", name, known)
    return tuple(map(_key, named))


def _pointers(given: dict[str, Any] | Tables, boards: int) -> tuple[Pointer, ...]:
    with located("point"):
        tables = [given] if isinstance(given, dict) else given
        pointers = tuple(checked(Pointer, table) for table in tables)
        for pointer in pointers:
            if [pointer.at, pointer.edge, pointer.number].count(None) != 2:
                raise InputError("give exactly one of at, edge and number")
            if pointer.agent is not None and not 1 <= pointer.agent <= boards:
                raise InputError(f"there is no agent {pointer.agent}")
        return pointers


def _changes(tables: Tables) -> tuple[Change, ...]:
    changes = []
    for number, table in enumerate(tables, 1):
        with located(f"change {number}"):
            changes.append(checked(Change, table))
    return tuple(changes)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _check_against_worlds(slides: Sequence[Slide]) -> None:
    """Try each slide's changes and overlays now, so that none fails in front of a class."""
    for number, slide in enumerate(slides, 1):
        with located(f"slide {number}"):
            if slide.opening:
                scenario = slide.opening()
                runs = (scenario.run(lane) for lane in range(len(scenario.agents)))
                overlays = {each.name for run in runs for each in Views(run).overlays()}
            for name in set(slide.show or ()) - overlays:
                raise unknown("overlay", name, sorted(overlays))
            if slide.sweep:
                with located("sweep"):
                    slide.sweep.checked(scenario)
            timed = [
                c if c.episode or c.step else structs.replace(c, step=1) for c in slide.changes
            ]
            check_changes(scenario, timed)
            for change in timed:
                scenario = replace(scenario, world=scenario.world.edited(change))
            if not additions(scenario.changes):  # or the place may be yet to come
                with located("point"):
                    scenario.world.numbers([at for each in slide.pointers for at in each.places])
