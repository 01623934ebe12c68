import csv
import json
from pathlib import Path

import pytest


def test_value_and_arrival_in_any_world(lab):
    lake = json.loads(lab("solve frozen-lake --json")[1])
    assert (lake["value"], lake["arrival"]) == pytest.approx((14 / 17, 14 / 17))
    sure = json.loads(lab("solve graph --json")[1])
    assert (sure["value"], sure["arrival"]) == (-4, 1)
    assert json.loads(lab("solve graph --slip 0.1 --json")[1])["value"] < -4
    assert "0.490684" in lab("solve book-grid")[1]


def test_the_average_per_step(lab):
    facts = json.loads(lab("solve river-swim --average --json")[1])
    assert facts["gain"] == pytest.approx(668.807339) and facts["value"] is None
    assert "0.099 a step, episode after episode" in lab("solve deep-sea --average")[1]
    status, _, errors = lab("solve river-swim --discount 1")
    assert status and "earns for ever" in errors


@pytest.mark.parametrize("flag", ["", "--average"])
def test_the_files_name_each_action(lab, flag):
    lab(f"solve river-swim --rate 0.5 --states states.csv --edges edges.csv {flag}")
    states, edges = (
        [*csv.DictReader(Path(name).read_text("utf-8").splitlines())]
        for name in ("states.csv", "edges.csv")
    )
    assert [float(row["rate"]) for row in states] == pytest.approx([0.5] * 6)
    assert len({(row["from"], row["action"]) for row in edges}) == 12
    assert sum(float(row["chance"]) for row in edges) == pytest.approx(6)
