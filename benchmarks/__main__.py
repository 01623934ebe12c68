import argparse
import importlib
import os

from benchmarks.measure import Row

SECTIONS = ("learning", "explorers", "solver", "scale", "reading", "startup", "window", "growth")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description="Print a table of ratios.")
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)}; all unless given")
    sections = parser.parse_args().sections or SECTIONS
    for section in set(sections) - set(SECTIONS):
        parser.error(f"unknown section {section!r}")
    for library in "OMP", "OPENBLAS", "MKL", "NUMBA":  # before numpy is imported
        os.environ[f"{library}_NUM_THREADS"] = "1"
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    print("| job | Wanderlab | compared with | theirs | ratio | goal |")
    print("| --- | ---: | --- | ---: | ---: | --- |")
    for section in sections:
        for row in importlib.import_module(f"benchmarks.{section}").rows():
            print(f"| {' | '.join(_cells(row))} |", flush=True)


def _cells(row: Row) -> list[str]:
    cells = [row.job, f"{_rounded(row.ours)} {row.unit}", row.peer]
    if row.theirs is None or row.ratio is None:
        return [*cells, "", "", ""]
    verdict = ""
    if row.target is not None:
        verdict = f"{_rounded(row.target)}: {'met' if row.ratio >= row.target else '**missed**'}"
    return [*cells, f"{_rounded(row.theirs)} {row.unit}", _rounded(row.ratio), verdict]


def _rounded(number: float) -> str:
    return f"{float(f'{number:.3g}'):,g}" if number < 1000 else f"{number:,.0f}"


if __name__ == "__main__":
    main()
