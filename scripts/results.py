"""Measure everything on the results page within a time budget, and write the page's tables.

Each study keeps its games under --runs with the time that it has used, so the script resumes after an
interruption, and a larger budget extends every study. The tables replace what stands between the
page's markers; the text around them is left alone. `fairy-stockfish` must be on the PATH.
"""

import argparse
import json
import re
import shlex
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pawnbroker_cli import ROOT, add_binary_option, run


@dataclass(frozen=True)
class Study:
    name: str
    share: float
    command: str
    # A study that reaches this stops early, and leaves its time to the others.
    goal: str = ""
    # Not every game has tuned weights, and the page compares games.
    weights: str = "derived"

    @property
    def line(self) -> str:
        return f"{self.command} --weights {self.weights}"


# Chess 1010 with every piece, but with four files open from the start.
OPEN_FILES = "r8r/1ncabqkbn1/p1p1pp1p1p/10/10/10/10/P1P1PP1P1P/1NCABQKBN1/R8R w - - 0 1"

STUDIES = [
    Study("chess1010", 3, "values chess1010 --unit Q=10 --seed 1"),
    Study("chancellor", 8, "values chess1010 --for C-A --seed 1", "--precision 0.15"),
    Study("chess", 2, "values chess --seed 1"),
    Study("capablanca", 2.5, "values capablanca --seed 1"),
    Study("claims", 4.5, "claims chess1010 --seed 1"),
    Study("pawn-250", 0.7, "values chess1010 --for P --nodes 250 --seed 250"),
    Study("pawn-8000", 5, "values chess1010 --for P --nodes 8000 --seed 8000"),
    Study("pawn-endgame", 1.3, "values chess1010 --for P --phase endgame --seed 1"),
    Study("pawn-open", 2, f"values chess1010 --for P --fen '{OPEN_FILES}' --seed 1"),
    Study("chess-250", 0.5, "values chess --nodes 250 --seed 250"),
    Study("chess-8000", 4, "values chess --nodes 8000 --seed 8000"),
    Study("chess-endgame", 1, "values chess --phase endgame --seed 1"),
    Study("capablanca-250", 0.8, "values capablanca --nodes 250 --seed 250"),
    Study("capablanca-endgame", 1, "values capablanca --phase endgame --seed 1"),
    Study("embassy", 2, "values embassy --seed 1"),
    Study("grand", 2.5, "values grand --seed 1"),
    Study("grand-tuned", 1.5, "values grand --nodes 1000 --seed 1", weights="usual"),
    Study("grand-peer", 8, "values grand --engine fairy-stockfish --nodes 1000 --seed 1", weights="usual"),
    Study("crazyhouse1010", 2.5, "values crazyhouse1010 --seed 1"),
    Study("sac", 3, "values sac --seed 1"),
    Study("napoleonic-ottomans", 2.5, "values napoleonic-ottomans --seed 1"),
    Study("napoleonic", 3.5, "values napoleonic --nodes 500 --seed 1"),
    Study("napoleonic-grande", 5, "values napoleonic-grande --nodes 500 --seed 1"),
    Study("mameluke", 2.5, "values napoleonic-free --for Y-B --nodes 500 --seed 1"),
]

ENGINES = {
    "grand": "Ours, derived weights, 2,000 nodes",
    "grand-tuned": "Ours, tuned weights, 1,000 nodes",
    "grand-peer": "Fairy-Stockfish, 1,000 nodes",
}


def seconds(text: str) -> float:
    parts = re.fullmatch(r"(\d+(?:\.\d+)?)([smh])", text)
    if not parts:
        raise argparse.ArgumentTypeError("write a duration such as 90s, 45m or 3h")
    return float(parts[1]) * {"s": 1, "m": 60, "h": 3600}[parts[2]]


def play(binary: Path, runs: Path, budget: float) -> None:
    """Give each study its share of what the earlier ones have left."""
    runs.mkdir(parents=True, exist_ok=True)
    ledger = runs / "seconds.json"
    used: dict[str, float] = json.loads(ledger.read_text()) if ledger.exists() else {}
    for place, study in enumerate(STUDIES):
        left = budget - sum(used.get(earlier.name, 0) for earlier in STUDIES[:place])
        allowed = left * study.share / sum(later.share for later in STUDIES[place:]) - used.get(study.name, 0)
        if allowed < 5 and study.name in used:
            continue
        print(f"{study.name}: {max(allowed, 1):.0f} s", flush=True)
        started = time.monotonic()
        try:
            arguments = shlex.split(f"{study.line} {study.goal} --time {max(allowed, 1):.0f}s")
            run(binary, *arguments, "--out", runs / study.name, quiet=True)
        finally:
            used[study.name] = used.get(study.name, 0) + time.monotonic() - started
            ledger.write_text(json.dumps(used, indent=1))


def cell(estimate: dict[str, float] | None, scale: float = 1, digits: int = 2) -> str:
    if not estimate:
        return "not known"
    value, low, high = (f"{scale * estimate[key]:.{digits}f}" for key in ("value", "low", "high"))
    return value if low == high else f"{value} [{low}, {high}]"


def table(header: list[str], rows: list[list[str]]) -> str:
    used = [column for column in range(len(header)) if any(row[column] for row in rows)]
    lines = [header, ["---"] * len(header), *rows]
    return "".join("| " + " | ".join(line[column] for column in used) + " |\n" for line in lines)


class Page:
    def __init__(self, binary: Path, runs: Path) -> None:
        self.binary, self.runs = binary, runs
        self.commands = {study.name: study.line for study in STUDIES}
        self.fits = {name: run(binary, "values", "--from", runs / name) for name in self.commands}

    def command(self, name: str) -> str:
        return f"{self.commands[name]} --games {self.fits[name]['games']}"

    def block(self, *names: str) -> str:
        return "\n```sh\n" + "".join(f"pawnbroker {self.command(name)}\n" for name in names) + "```\n"

    def values(self, name: str) -> str:
        fit = self.fits[name]
        pieces = run(self.binary, "show", fit["game"])["pieces"]
        published = fit["published"] or {"values": {}}

        def theirs(value: float | None) -> str:
            return "" if value is None else f"{value:.2f}"

        rows = [
            [
                f"{letter} {pieces[letter]['name']}",
                cell(fit["values"][letter]),
                cell(fit["in_hand"][letter]) if fit["in_hand"] else "",
                theirs(published["values"].get(letter)),
                cell(fit["in_pawns"][letter], digits=1) if fit["in_pawns"][letter] else "",
            ]
            for letter in reversed(fit["order"])
        ]
        if fit["bishop_pair"]:
            rows.append(["bishop pair", cell(fit["bishop_pair"]), "", theirs(published.get("bishop_pair")), ""])
        header = ["Piece", f"At {fit['unit']}", "In hand", published.get("source", ""), "In pawns"]
        return table(header, rows) + f"\n{self.summary(fit)}\n" + self.block(name)

    @staticmethod
    def summary(fit: Any) -> str:
        notes = [
            f"With equal armies White's percentage is {cell(fit['first_move_score'], 100, 1)}",
            f"{100 * fit['draws'] / max(fit['games'], 1):.0f}% draws",
            f"{fit['capped']} capped",
            f"{fit['duplicates']} duplicates",
        ]
        notes += [f"lack of fit p = {fit['lack_of_fit']['p_value']:.2f}"] if fit["lack_of_fit"] else []
        notes += [] if fit["settled"] else ["too few games to settle, so provisional"]
        return "; ".join(notes) + "."

    def difference(self, name: str, key: str) -> str:
        fit = self.fits[name]
        return f"{key} = **{cell(fit['differences'][key])}** at {fit['unit']}.\n" + self.block(name)

    def side_by_side(
        self, pieces: str, columns: dict[str, str], with_pair: bool = False, with_score: bool = True
    ) -> str:
        fits = [self.fits[name] for name in columns]
        rows = [[letter, *(cell(fit["values"][letter]) for fit in fits)] for letter in pieces]
        if with_pair:
            rows.append(["bishop pair", *(cell(fit["bishop_pair"]) for fit in fits)])
        if with_score:
            rows.append(["% scored with 1 unit ahead", *(cell(fit["score_per_unit"], 100, 1) for fit in fits)])
        # A game's own section has its command already.
        return table([f"At {fits[0]['unit']}", *columns.values()], rows) + self.block(
            *(n for n in columns if n != self.fits[n]["game"])
        )

    def claims(self) -> str:
        verdicts = run(self.binary, *shlex.split(self.command("claims")), "--out", self.runs / "claims", quiet=True)
        verdicts += run(self.binary, "claims", "crazyhouse1010")

        def claimed(low: float | None, high: float | None) -> str:
            if low is None or high is None:
                return f"under {high:g}" if low is None else f"over {low:g}"
            return f"{low:g}" if low == high else f"{low:g} to {high:g}"

        rows = [
            [v["claim"], v["quantity"], cell(v["measured"]), claimed(*v["claimed"]), v["verdict"]] for v in verdicts
        ]
        commands = self.block("claims").removesuffix("```\n") + "pawnbroker claims crazyhouse1010\n```\n"
        return table(["Claim", "Quantity", "Measured", "Agrees if", "Verdict"], rows) + commands

    def sections(self) -> dict[str, str]:
        budgets = {
            "250": "250 nodes",
            "": "2,000 nodes",
            "8000": "8,000 nodes",
            "open": "Open files",
            "endgame": "Endgame",
        }

        def sweep(prefix: str, game: str) -> dict[str, str]:
            names = {f"{prefix}-{key}" if key else game: title for key, title in budgets.items()}
            return {name: title for name, title in names.items() if name in self.fits}

        return {name: self.values(name) for name, fit in self.fits.items() if name == fit["game"]} | {
            "chancellor": self.difference("chancellor", "C-A"),
            "mameluke": self.difference("mameluke", "Y-B"),
            "claims": self.claims(),
            "grand-engines": self.side_by_side("CARBNP", ENGINES, with_pair=True, with_score=False),
            "pawn": self.side_by_side("RNP", sweep("pawn", "chess1010")),
            "chess-drift": self.side_by_side("RBNP", sweep("chess", "chess"), with_pair=True),
            "capablanca-drift": self.side_by_side("CARBNP", sweep("capablanca", "capablanca")),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_binary_option(parser)
    parser.add_argument("--time", type=seconds, default="1h", help="the budget, with what earlier calls have used")
    parser.add_argument("--runs", type=Path, default=Path("runs/results"))
    parser.add_argument("--page", type=Path, default=ROOT / "docs/results.md")
    options = parser.parse_args()

    play(options.binary, options.runs, options.time)
    text = options.page.read_text(encoding="utf-8")
    for name, section in Page(options.binary, options.runs).sections().items():
        before, marker, rest = text.partition(f"<!-- {name} -->\n")
        if not marker or "<!-- end -->" not in rest:
            raise SystemExit(f"{options.page} lacks the markers for {name}")
        text = before + marker + section + rest[rest.index("<!-- end -->") :]
    options.page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
