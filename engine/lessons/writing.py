"""A draft as a lesson file, much as a person would have written it."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec

from engine.errors import InputError
from engine.formats.scenario.file import FORMAT, toml_pairs, toml_value
from engine.lessons.draft import Draft, Keys, Take
from engine.lessons.file import SLIDE_KEYS
from engine.lessons.markup import check_formulas, literal
from engine.race.revision import condensed
from engine.simulation.change import Change, plain
from engine.simulation.run import default_max_steps

_WIDTH = 100
_SENTENCES = "caption", "question", "summary", "text"


def write_lesson(draft: Draft) -> str:
    """Each slide names only what differs from the one before. It opens even if half typed."""
    takes = [slide.take for slide in draft.slides]
    opening = _opening(takes[0], {})
    head = {"format": FORMAT, "title": draft.title, "summary": draft.summary, **opening}
    blocks = [_table(head, "")]
    for index, slide in enumerate(draft.slides):
        take = slide.take
        scene: dict[str, Any] = {}
        added = take.changes_since(takes[index - 1]) if index else None
        if added is not None and take.begins >= takes[index - 1].ends:
            scene["skip"] = take.begins - takes[index - 1].ends
        else:
            added, new = take.scenario.changes, _opening(take, opening)
            if index:
                scene = {key: new[key] for key in new if new[key] != opening.get(key)}
                scene = scene or {"seed": new["seed"]}  # which starts it afresh
            scene, opening = scene | {"skip": take.begins}, new
        keys = {**_tidied(slide.keys), **scene, "changes": _changes(added, take.begins)}
        blocks.append(
            "[[slides]]\n" + _table({k: keys[k] for k in SLIDE_KEYS if k in keys}, "slides.")
        )
    return "\n\n".join(blocks) + "\n"


def _opening(take: Take, earlier: Keys) -> dict[str, Any]:
    scenario = take.scenario
    max_steps = scenario.max_steps
    if earlier.get("max_steps"):  # or it would be handed down
        max_steps = max_steps or default_max_steps(scenario.world)
    agents = [*scenario.agents]
    return {"agents": agents, "seed": scenario.seed, "max_steps": max_steps, "world": take.world}


def _changes(changes: Sequence[Change], begins: int) -> list[dict[str, Any]]:
    tables = []
    for change in condensed(changes):
        table = msgspec.to_builtins(change, enc_hook=plain)
        when = {key: table.pop(key) for key in ("episode", "step", "live") if key in table}
        tables.append(table if when == {"step": begins + 1, "live": True} else when | table)
    return tables


def _tidied(keys: Keys) -> dict[str, Any]:
    """Without empty options, and with any formula that cannot be typeset as plain text."""
    tidy = {**keys, "caption": _sound(keys["caption"]), "options": None, "answer": None}
    if question := _sound(keys.get("question") or ""):
        options = {n: _sound(each) for n, each in enumerate(keys.get("options") or (), 1)}
        kept = [number for number, option in options.items() if option]
        tidy["options"] = [options[number] for number in kept]
        tidy["answer"] = kept.index(keys["answer"]) + 1 if keys.get("answer") in kept else None
    if task := keys.get("task"):
        tidy["task"] = task | {"text": _sound(task["text"])}
    if isinstance(point := keys.get("point"), list):
        point = [{k: _sound(v) if k == "label" else v for k, v in each.items()} for each in point]
        tidy["point"] = point[0] if len(point) == 1 else point
    return tidy | {"question": question}


def _sound(text: str) -> str:
    text = " ".join(text.split())
    try:
        check_formulas(text)
    except InputError:
        return literal(text)
    return text


def _table(keys: Keys, within: str) -> str:
    always = "caption", "text", "show", "options", "seed"  # these mean something if empty
    given = {k: v for k, v in keys.items() if v or (v is not None and k in always)}
    tables = {key: given.pop(key) for key in ("task", "world") if isinstance(given.get(key), dict)}
    lines = [*_pairs(given)]
    for name, table in tables.items():
        lines += [""] * (not within) + [f"[{within}{name}]"]
        lines += toml_pairs(table) if name == "world" else _pairs(table)
    return "\n".join(lines)


def _pairs(table: Keys) -> Iterator[str]:
    for key, value in table.items():
        line = f"{key} = {_inline(value)}"
        if key in _SENTENCES and (len(line) > _WIDTH or "\\" in line):
            yield _sentences(key, value) or line
        elif isinstance(value, list | tuple) and len(line) > _WIDTH:
            yield "\n".join([f"{key} = [", *(f"  {_inline(each)}," for each in value), "]"])
        else:
            yield line


def _sentences(key: str, text: str) -> str | None:
    """Wrapped, between quotes that leave a formula's backslashes as they are."""
    quotes = "'''" if "\\" in text or '"' in text else '"""'
    if quotes in text or not text.isprintable() or text != " ".join(text.split()):
        return None
    whole = f"{key} = {quotes}{text}{quotes}"
    return textwrap.fill(whole, _WIDTH, break_long_words=False, break_on_hyphens=False)


def _inline(value: object) -> str:
    if isinstance(value, Mapping):
        return f"{{ {', '.join(f'{key} = {_inline(each)}' for key, each in value.items())} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_inline, value))}]"
    return toml_value(value)
