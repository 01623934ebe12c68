"""What the symbols of a maze mean: by the user's word, by a convention, or not at all."""

import re
from collections import Counter
from collections.abc import Mapping

from engine.errors import InputError, unknown
from engine.formats.choices import Legend
from engine.formats.mazes.grid import Grid
from engine.formats.mazes.rows import symbol_of
from engine.formats.reading import Doubt, counted, listed, shown

COSTS = tuple("123456789")
MEANINGS = ("wall", "floor", "start", "target", "trap", *COSTS[1:])
OWN = {"#": "wall", ".": "floor", "F": "floor", " ": "floor"}
OWN |= {"S": "start", "G": "target", "H": "trap"} | {cost: cost for cost in COSTS}

# Such a symbol counts only where no other could have its meaning.
_BORROWED = {"wall": {*"%XW█■▓⬛", "BLACK"}, "floor": {*"-O_·⬜□", "WHITE"}}
_SYNONYMS = {"free": "floor", "open": "floor", "goal": "target", "hole": "trap", "1": "1"}
_OPPOSITE = {"wall": "floor", "floor": "wall"}
_PAIR = re.compile(r"(.[^=]*?)\s*=\s*(\w+)\s*(?:[,;] ?(?=.[^=]*=)|[,; ]?\Z| )")


def parsed_legend(legend: Legend | None) -> dict[str, str]:
    if not isinstance(legend, Mapping):
        texts = [legend] if isinstance(legend, str) else legend or ()
        for text in texts:
            if not text or _PAIR.sub("", text):
                raise InputError(f"--legend: write {text!r} like X=wall,o=floor")
        legend = dict(pair for text in texts for pair in _PAIR.findall(text))
    meanings = {}
    for symbol, meaning in legend.items():
        word = str(meaning).casefold()
        if word not in (*MEANINGS, *_SYNONYMS):
            raise InputError(f"--legend: {unknown('meaning', word, MEANINGS)}")
        is_blank = str(symbol).casefold() == "space"
        meanings[" " if is_blank else symbol_of(str(symbol))] = _SYNONYMS.get(word, word)
    return meanings


def meanings_in(grid: Grid, given: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
    """A meaning for each symbol, and the symbols whose meanings are only guessed."""
    counts = grid.counts()
    folded = {symbol.upper(): meaning for symbol, meaning in given.items()}
    usual = _conventions(counts)
    told = {
        symbol: given.get(symbol) or folded[symbol.upper()]
        for symbol in counts
        if symbol in given or (symbol.upper() in folded and not _has_twin(symbol, counts))
    }
    meanings = usual | told
    for symbol, meaning in told.items():  # whoever says that 1 is floor means 0 for a wall
        if _OPPOSITE.get(meaning) == usual.get(symbol, ""):
            others = [each for each in usual.keys() - told.keys() if usual[each] == meaning]
            if len(others) == 1 and usual[symbol] not in meanings.values():
                meanings[others[0]] = usual[symbol]
    strange = sorted(counts.keys() - meanings.keys(), key=lambda each: (-counts[each], each))
    for symbol in strange:
        meanings[symbol] = _likely(symbol, grid, counts, {*meanings.values()})
    order = sorted(counts, key=lambda each: ((*MEANINGS, "1").index(meanings[each]), each))
    return {symbol: meanings[symbol] for symbol in order}, strange


def doubt_about(strange: list[str], meanings: Mapping[str, str], grid: Grid) -> Doubt:
    counts = grid.counts()
    found = listed(f"{shown(each)} ({counted(counts[each], 'cell')})" for each in strange)
    pairs = ",".join(f"{each.strip() or 'space'}={meanings[each]}" for each in strange[:12])
    return Doubt(
        f"it does not say what is meant by {found}",
        f'--legend with wall, floor, start, target, trap or a cost, as in --legend "{pairs}"',
    )


def _has_twin(symbol: str, counts: Mapping[str, int]) -> bool:
    return symbol.swapcase() != symbol and symbol.swapcase() in counts


def _conventions(counts: Mapping[str, int]) -> dict[str, str]:
    marks: Counter[str] = Counter()
    for symbol, count in counts.items():
        if symbol.upper() in OWN or not _has_twin(symbol, counts):
            marks[symbol.upper()] += count
    known = {mark: OWN[mark] for mark in marks if mark in OWN}
    digits = marks.keys() & {*COSTS}
    is_pacman = "%" in marks and "P" in marks and "S" not in marks
    # 1 says nothing as a cost, unless it stands among other costs in place of a floor.
    has_many_ones = "#" not in marks and 5 * marks["1"] >= marks.total()
    ones_may_be_walls = has_many_ones and (len(digits) == 1 or bool(marks.keys() & {*". "}))
    if "0" in marks or is_pacman or ones_may_be_walls:  # then digits are codes
        known = {mark: known[mark] for mark in known.keys() - digits}
    if "0" in marks and "1" in marks:
        known.pop(" ", None)  # among numbers, a blank is a gap in the data
    if "0" in marks and "floor" not in known.values():
        known |= {"0": "floor"} | ({"1": "wall"} if "#" not in marks else {})
    if is_pacman:  # G is a ghost, and a dot is food if something else is floor
        known = {mark: known[mark] for mark in known.keys() - {*"G."}} | {"P": "start"}
        known |= {".": "target"} if marks.keys() & {*" -"} else {}
    if {*"-|"} <= marks.keys() and " " in known and "#" not in marks:
        known |= dict.fromkeys("+-|", "wall")
    for meaning, symbols in _BORROWED.items():
        found = [*(symbols & marks.keys()) - known.keys()]
        is_taken = any(known[mark] == meaning for mark in known.keys() & marks.keys())
        # A lone X may well mark the spot.
        if len(found) == 1 and not is_taken and (marks[found[0]] > 1 or len(found[0]) > 1):
            known[found[0]] = meaning
    if not {"start", "target"} & {*known.values()} and marks["A"] == marks["B"] == 1:
        known |= {"A": "start", "B": "target"}
    if marks["E"] == marks["S"] == 1 and "G" not in marks:
        known["E"] = "target"
    return {symbol: known[symbol.upper()] for symbol in counts if symbol.upper() in known}


def _likely(symbol: str, grid: Grid, counts: Mapping[str, int], taken: set[str]) -> str:
    """A stand-in, to show while asking."""
    if counts[symbol] == 1 and (ends := [end for end in ("start", "target") if end not in taken]):
        return ends[0]
    rim = grid.rim()
    lines_the_rim = rim[symbol] / rim.total() > counts[symbol] / grid.cells.size
    is_wall = "wall" not in taken and ("floor" in taken or lines_the_rim)
    return "wall" if is_wall else "floor"
