"""The scales on which a race's boards turn numbers into colours."""

from collections.abc import Sequence

from engine.doors.insight import AnyHeat, HeatScale, shared_scale
from game.state.frame import LaneView

__all__ = ["HeatScale", "heat_scales"]
_UNIT_OF_A_VALUE = "reward", "gamma"  # the settings that say what a value measures
_IN_THE_WORLDS_UNITS = "true", "error", "regret"  # how such labels begin


def heat_scales(lanes: Sequence[LaneView]) -> list[dict[str, HeatScale]]:
    """For each board, by label. Boards that measure the same thing share one scale."""
    found: dict[tuple[object, ...], dict[int, AnyHeat]] = {}
    for index, lane in enumerate(lanes):
        if heat := lane.heat:
            is_common = heat.is_neutral or heat.label.startswith(_IN_THE_WORLDS_UNITS)
            unit = () if is_common else map(lane.spec.settings.get, _UNIT_OF_A_VALUE)
            found.setdefault((heat.label, *unit), {})[index] = heat
    scales: list[dict[str, HeatScale]] = [{} for _ in lanes]
    for alike in found.values():
        scale = shared_scale(list(alike.values()))
        for index, heat in alike.items():
            scales[index][heat.label] = scale
    return scales
