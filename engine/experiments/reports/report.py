"""A paper's claims beside what we measured, written as CSV, figures and one HTML page."""

import base64
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from html import escape
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING, NamedTuple

from engine.bundled import ASSETS
from engine.compiled import Flags
from engine.disk import replacing
from engine.errors import InputError
from engine.experiments.reports.figures import printable, rendered
from engine.formats.safe_csv import write_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Progress = Callable[[float, str], None]  # takes the share that is done, and what is under way
Rows = Iterable[Sequence[object]]


def unwatched(share: float, doing: str) -> None:
    """A `Progress` that shows nothing."""


class Verdict(StrEnum):
    HOLDS = "holds"
    PARTLY = "partly"
    FAILS = "does not hold"


def verdict(*checks: object) -> Verdict:
    """A claim holds if all its checks are true, and partly if some are."""
    return Verdict.HOLDS if all(checks) else Verdict.PARTLY if any(checks) else Verdict.FAILS


def tally(flags: Sequence[bool] | Flags) -> str:
    return f"{sum(flags):,} of {len(flags):,}"


class Claim(NamedTuple):
    source: str  # where the paper makes it
    statement: str
    measured: str
    verdict: Verdict
    rule: str = ""  # how the verdict follows from the data


@dataclass
class Report:
    """The claims come first on the page, and then all else in the order in which it was added.

    Every text is plain text. A `name` is a file's, without the suffix.
    """

    title: str
    summary: str
    claims: list[Claim] = field(default_factory=list)
    _body: list[str] = field(default_factory=list)
    _images: dict[str, bytes] = field(default_factory=dict)
    _tables: dict[str, tuple[Sequence[str], list[Sequence[object]]]] = field(default_factory=dict)

    def section(self, heading: str, *paragraphs: str) -> None:
        self._body += [_tag("h2", heading), *(_tag("p", text) for text in paragraphs)]

    def figure(self, name: str, figure: "Figure", caption: str) -> None:
        self._images |= {f"{name}.{kind}": rendered(figure, kind) for kind in ("png", "svg")}
        image = base64.b64encode(self._images[f"{name}.png"]).decode()
        self._body.append(
            f'<figure><img alt="{escape(caption)}" src="data:image/png;base64,{image}">'
            f"{_tag('figcaption', caption)}</figure>"
        )

    def table(self, name: str, header: Sequence[str], rows: Rows, caption: str) -> None:
        """A table for the page, and its CSV."""
        self.data(name, header, rows)
        lines = ("".join(_tag("td", _shown(v)) for v in row) for row in self._tables[name][1])
        self._body.append(_table(header, lines, caption))

    def data(self, name: str, header: Sequence[str], rows: Rows) -> None:
        """A CSV that is not shown on the page."""
        self._tables[name] = header, list(rows)

    def html(self) -> str:
        claims = (
            f"<td>{escape(claim.statement)}{_tag('small', claim.source)}</td>"
            f"<td>{escape(claim.measured)}{_tag('small', claim.rule)}</td>"
            f'<td><b class="{claim.verdict.name.lower()}">{claim.verdict}</b></td>'
            for claim in self.claims
        )
        table = _table(("The paper's claim", "What we measured", "Verdict"), claims, "")
        page = Template((ASSETS / "report.html").read_text("utf-8"))
        html = page.substitute(
            title=escape(self.title),
            summary=escape(self.summary),
            body="\n".join([_tag("h2", "Claims"), table] * bool(self.claims) + self._body),
        )
        return printable(html)

    def write(self, folder: str | Path) -> Path:
        """Write every file, and return the page's path."""
        folder = made_folder(Path(folder))
        claims = {"claims": (Claim._fields, self.claims)} if self.claims else {}
        for name, (header, rows) in (self._tables | claims).items():
            write_table(folder / f"{name}.csv", header, rows)
        for name, content in (self._images | {"report.html": self.html().encode()}).items():
            with replacing(folder / name) as draft:
                draft.write_bytes(content)
        return folder / "report.html"


def made_folder(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot make this folder: {error.strerror}") from None
    return folder


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>" if text or name in ("td", "th") else ""


def _table(header: Sequence[str], lines: Iterable[str], caption: str) -> str:
    head = "".join(_tag("th", name) for name in header)
    rows = "\n".join(f"<tr>{line}</tr>" for line in (head, *lines))
    return f"<table>{_tag('caption', caption)}\n{rows}</table>"


def _shown(value: object) -> str:
    if isinstance(value, float):
        return "–" if math.isnan(value) else f"{value:,.6g}"
    return "–" if value is None else f"{value}"
