"""Whether the rows of a file are transitions, and what each column holds."""

import re
from collections import defaultdict
from statistics import mode

from engine.errors import InputError
from engine.formats.graphs.attributes import title_words
from engine.formats.graphs.edge_columns import named_ends
from engine.formats.graphs.numerals import fraction, is_numeral
from engine.formats.table import Row

USUAL = ("state", "action", "next", "chance", "reward")
Columns = dict[str, int]

# A title has the first of these roles that one of its words names, so "next state" is no state.
_WORDS = {
    "done": "done terminated terminal ends",
    "noise": "noise",
    "discount": "discount gamma γ",
    "reward": "reward rewards payoff r",
    "chance": "chance probability probabilities prob proba pr p",
    "cost": "cost",
    "action": "action act move decision a",
    "next": "next nextstate successor new to target destination dest dst end prime sprime sp s2 ns",
    "state": "state from source origin src current start s",
    "world": "world",
}


def chance_in(cell: str) -> float | None:
    """0.8, 0,8, 80% or 4/5. No chance has thousands, so a comma is a decimal mark."""
    text = cell.replace(",", ".").strip()
    try:
        return float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        return fraction(cell)


def by_header(head: list[Row]) -> tuple[int, Columns] | None:
    """How many rows stand above the first transition, and the columns, if a header names them."""
    for above, (line, row) in enumerate(head[:12], 1):
        roles = [_role(title) for title in row]
        if any(map(is_numeral, row)) or not _are_of_transitions(row, {*roles}):
            continue
        columns: Columns = {}
        # A title of one word goes first, so that "action" wins over "action note".
        for at in sorted(range(len(row)), key=lambda at: len(title_words(row[at]))):
            if (other := columns.setdefault(roles[at], at)) != at and roles[at]:
                if len(title_words(row[other])) < len(title_words(row[at])):
                    continue
                raise InputError(
                    f"line {line}: the {roles[at]} may be {row[other]!r} or {row[at]!r}; rename one"
                )
        for role in {"state", "next"} - columns.keys():
            raise _needs_header(line, f"no column is headed {role}")
        if ("reward" in columns) == ("cost" in columns):
            raise _needs_header(line, "it needs either a column of rewards or one of costs")
        return above, {role: at for role, at in columns.items() if role}
    return None


def by_content(head: list[Row]) -> tuple[int, Columns] | None:
    """Five bare columns in the usual order. Other rows that look like transitions are refused."""
    width = mode(len(row) for _, row in reversed(head))
    if width < 4 or any(named_ends(row) for _, row in head[:5]):
        return None
    wide = [at for at, (_, row) in enumerate(head) if len(row) == width]
    rows = [head[at][1] for at in wide if any(chance_in(cell) is not None for cell in head[at][1])]
    if not rows:
        return None
    states, actions, successors = ({row[at] for row in rows} for at in range(3))
    are_words = all(action[:1].isalpha() for action in actions)
    has_actions = are_words and actions.isdisjoint(states | successors)
    goes_on = not states.isdisjoint(successors)
    if width == 5 and len(rows) == len(wide) and goes_on and _adds_up(rows, 3):
        return wide[0], {role: at for at, role in enumerate(USUAL)}
    branches = width > 4 and len({(*row[:2],) for row in rows}) < len(rows)
    if (has_actions and goes_on) or (branches and (_adds_up(rows, 2) or _adds_up(rows, 3))):
        raise _needs_header(head[wide[0]][0], "these may be transitions, in unknown columns")
    return None


def _role(title: str) -> str:
    bare = re.sub(r"(?<=\w)\s*[(\[].*", "", title)  # as in P(s'|s,a)
    words = set(title_words(re.sub(r"['’\u2032]$|(?<=^s)_$|_?t ?\+ ?1\W*$", " next", bare)))
    return next((role for role, own in _WORDS.items() if words.intersection(own.split())), "")


def _are_of_transitions(header: list[str], roles: set[str]) -> bool:
    """Edges have no two of these. But a row of nodes may, so single letters count for less."""
    if {"state", "next"} <= roles and len(roles & {"action", "chance", "reward"}) > 1:
        return True
    spelled = {_role(title) for title in header if len(title) > 2}
    if {"state", "next", "action", "cost"} <= spelled:
        return any("state" in title_words(title) for title in header)
    return {"action", "chance", "reward"} <= spelled


def _adds_up(rows: list[list[str]], column: int) -> bool:
    """For most pairs in the first two columns: the rows are a sample, and may hold slips."""
    totals: dict[tuple[str, ...], float] = defaultdict(float)
    for row in rows:
        if (chance := chance_in(row[column])) is None or not 0 <= chance <= 1:
            return False
        totals[*row[:2]] += chance
    return 2 * sum(abs(total - 1) < 0.02 for total in totals.values()) > len(totals)


def _needs_header(line: int, cause: str) -> InputError:
    return InputError(
        f"line {line}: {cause}; head a table's columns {', '.join(USUAL)}, "
        "and a graph's source, target, cost"
    )
