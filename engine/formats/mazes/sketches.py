"""Two ways to draw walls between cells without posts, redrawn with them.

 - -      _ _
|S  |    |_  |
 -       |_ _|
|G  |
 - -
"""

import re

_DASHES = re.compile(r"^( *) (-{1,3})(?: (?:\2| {1,3}))* ?[ \t]*\n\1\|", re.M)
_UNDERSCORES = re.compile(r"^( *)[ _.]_[ _.]*\n\1\|[ _|]*$", re.M)


def with_posts(text: str) -> str:
    """Any other text comes back as it is."""
    if "|" not in text[:10_000]:
        return text
    if top := _DASHES.search(text, 0, 10_000):
        redraw, pitch = _of_dashes, len(top[2]) + 1
    elif top := _UNDERSCORES.search(text, 0, 10_000):
        redraw, pitch = _of_underscores, 2
    else:
        return text
    lines = [line[len(top[1]) :].rstrip() for line in text[top.start() :].rstrip().split("\n")]
    width = max(len(line) for line in lines if "|" in line)
    drawn = redraw([line.ljust(width) for line in lines], pitch)
    return text if drawn is None else text[: top.start()] + "\n".join(drawn)


def _of_dashes(lines: list[str], pitch: int) -> list[str] | None:
    if any(line[::pitch].strip() or line.strip(" -") for line in lines[::2]):
        return None
    posted = (re.sub(f".(.{{{pitch - 1}}}|$)", r"+\1", line) for line in lines)
    return [
        line if at % 2 else new for at, (line, new) in enumerate(zip(lines, posted, strict=True))
    ]


def _of_underscores(lines: list[str], pitch: int) -> list[str] | None:
    """An underscore is the wall under its cell."""
    if any(line.strip(" _|") or "|" in line[1::pitch] for line in lines[1:]):
        return None
    drawn = []
    for line in lines:
        walls = "+".join("-" if mark == "_" else " " for mark in line[1::pitch])
        drawn += [line.replace("_", " "), f"+{walls}+"]
    return drawn[1:]
