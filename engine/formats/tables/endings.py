"""For tables in which a transition ends the episode, as in Gymnasium, and not a state."""

from collections.abc import Iterable, Sequence

Transition = tuple[str, str, str, float, float, float]  # as `Table.from_transitions` takes them


def with_ending_states(
    rows: Sequence[Transition], ends: Sequence[bool], starts: Iterable[str]
) -> tuple[list[Transition], dict[str, str]]:
    """The rows, less the moves from endings; and the ending for each state that a row ends in.

    A state in which other episodes go on has a twin for an ending.
    """
    possible = [(row, is_last) for row, is_last in zip(rows, ends, strict=True) if row[3]]
    passed = {row[2] for row, is_last in possible if not is_last and row[2] != row[0]} | {*starts}
    ended = (row[2] for row, is_last in possible if is_last)
    ending = {name: f"{name} (end)" if name in passed else name for name in ended}
    return [
        (*row[:2], ending.get(row[2], row[2]), *row[3:]) if is_last else row
        for row, is_last in zip(rows, ends, strict=True)
        if ending.get(row[0]) != row[0]
    ], ending
