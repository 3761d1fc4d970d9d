"""Measure everything on the results pages, and write their tables.

Each study keeps its games under --runs, so the script resumes after an interruption. The tables replace
what stands between the pages' markers, and the text around them is left alone. A study that --time cuts short
has gaps in its last round, so finish it before you publish its command.
"""

import argparse
import re
import shlex
import time
from pathlib import Path

from atlas import Atlas
from pawnbroker_cli import ROOT, add_binary_option, run
from result_tables import Findings
from studies import STUDIES, Study

SECTION = re.compile(r"(<!-- (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def seconds(text: str) -> float:
    parts = re.fullmatch(r"(\d+(?:\.\d+)?)([smh])", text)
    if not parts:
        raise argparse.ArgumentTypeError("write a duration such as 90s, 45m or 3h")
    return float(parts[1]) * {"s": 1, "m": 60, "h": 3600}[parts[2]]


def play(binary: Path, runs: Path, studies: list[Study], budget: float) -> None:
    deadline = time.monotonic() + budget
    for study in studies:
        started = time.monotonic()
        if deadline - started < 1:
            return
        arguments = shlex.split(f"{study.command} --games {study.games} --time {deadline - started:.0f}s")
        run(binary, *arguments, "--out", runs / study.name, quiet=True)
        print(f"{study.name}: {time.monotonic() - started:.0f} s", flush=True)


def fill(page: Path, sections: dict[str, str]) -> None:
    """A section whose games have not been played keeps its text."""

    def filled(section: re.Match[str]) -> str:
        opening, name, closing = section.groups()
        return opening + sections[name] + closing if name in sections else section[0]

    page.write_text(SECTION.sub(filled, page.read_text(encoding="utf-8")), encoding="utf-8")


def main() -> None:
    by_name = {study.name: study for study in STUDIES}
    parser = argparse.ArgumentParser(description=__doc__)
    add_binary_option(parser)
    parser.add_argument("--time", type=seconds, default="24h", help="stop playing after this long")
    parser.add_argument("--only", nargs="+", choices=by_name, default=by_name, metavar="STUDY", help="play only these")
    parser.add_argument("--runs", type=Path, default=Path("runs/results"))
    parser.add_argument(
        "--page", type=Path, default=ROOT / "docs/results.md", help="the summary; the folder of its name has the rest"
    )
    options = parser.parse_args()

    play(options.binary, options.runs, [by_name[name] for name in options.only], options.time)
    findings, folder = Findings(options.binary, options.runs), options.page.with_suffix("")
    sections = findings.sections()
    if Atlas.is_played(findings):
        atlas = Atlas(findings)
        sections |= atlas.sections()
        atlas.write_csv(folder / "atlas.csv")
    for page in [options.page, *folder.glob("*.md")]:
        fill(page, sections)


if __name__ == "__main__":
    main()
