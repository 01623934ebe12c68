from pathlib import Path

from PIL import Image


def test_it_writes_the_chart_or_the_boards_alone(lab):
    assert lab("record cliff --episodes 20 --only chart --chart Total_regret --out a.svg")[0] == 0
    assert "Total regret" in Path("a.svg").read_text("utf-8")
    assert (
        lab("record cliff --episodes 2 --only board --show q-values --size 333x200 --out a.png")[0]
        == 0
    )
    with Image.open("a.png") as image:
        assert image.size == (333, 200)


def test_an_unknown_overlay_is_refused_with_the_names_of_the_others(lab):
    status, _, errors = lab("record cliff --episodes 1 --show q-table --out a.pdf")
    assert status == 2 and "Q values" in errors and not Path("a.pdf").exists()
