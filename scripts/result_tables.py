"""The tables of the results pages, each with the commands that reproduce it."""

import shlex
import textwrap
from pathlib import Path
from typing import Any

from pawnbroker_cli import run
from studies import STUDIES

Estimate = dict[str, float] | None

WIDTH = 120

# Each study's board, and its letters for the chancellor and the archbishop.
COMPOUNDS = {
    "seirawan": ("8x8", "E", "H"),
    "capablanca": ("10x8", "C", "A"),
    "embassy": ("10x8", "C", "A"),
    "grand": ("10x10", "C", "A"),
    "chess1010-32k": ("10x10", "C", "A"),
}
LEVELLED = ["chess", "capablanca", "embassy", "grand", "chess1010", "sac"]


def cell(estimate: Estimate, scale: float = 1, digits: int = 2) -> str:
    if not estimate:
        return "not known"
    value, low, high = (f"{scale * estimate[key]:z.{digits}f}" for key in ("value", "low", "high"))
    return value if low == high else f"{value} [{low}, {high}]"


def worth(estimate: Estimate) -> str:
    """A value whose interval is wider than itself is given only by its bounds."""
    if not estimate or estimate["high"] - estimate["low"] <= abs(estimate["value"]):
        return cell(estimate)
    return bounds(estimate["low"], estimate["high"], 2)


def bounds(low: float, high: float, digits: int) -> str:
    return f"{low:.{digits}f} to {high:.{digits}f}" if low > 0 else f"under {high:.{digits}f}"


def span(estimate: Estimate) -> str:
    if not estimate or estimate["low"] == estimate["high"]:
        return ""
    return bounds(estimate["low"], estimate["high"], 1)


def table(header: list[str], rows: list[list[str]]) -> str:
    """A Markdown table without its empty columns."""
    used = [column for column in range(len(header)) if any(row[column] for row in rows)]
    lines = [header, ["---"] * len(header), *rows]
    return "".join("| " + " | ".join(line[column] for column in used) + " |\n" for line in lines)


def shell(commands: list[str]) -> str:
    return "\n```sh\n" + "".join(f"pawnbroker {command}\n" for command in commands) + "```\n"


def budget_of(fit: Any) -> str:
    top = fit["rungs"][-1]
    return f"{top['nodes']:,} nodes a move, which reach a mean depth of {top['depth']:.1f}"


def course_of(fit: Any) -> str:
    """The budget, how the games went, and whatever the command warns of."""
    summary = f"The values are for {budget_of(fit)}. "
    if fit["still_moving"]:
        summary += f"The top rung has clearly moved {', '.join(fit['still_moving'])}. "
    summary += (
        f"Of the {fit['games']:,} games, {fit['draws'] / fit['games']:.1%} were drawn. "
        f"With equal armies, White's score in percent is {cell(fit['first_move_score'], 100, 1)}."
    )
    quoted = [textwrap.fill(warning, WIDTH, initial_indent="> ", subsequent_indent="> ") for warning in fit["warnings"]]
    return "\n\n".join([textwrap.fill(summary, WIDTH), *quoted]) + "\n"


class Findings:
    """The results of the studies that have been played."""

    def __init__(self, binary: Path, runs: Path) -> None:
        self.binary, self.runs = binary, runs
        self.studies = {study.name: study for study in STUDIES if (runs / study.name / "run.json").exists()}
        self.fits = {name: run(binary, "values", "--from", runs / name, quiet=True) for name in self.studies}

    def command(self, name: str) -> str:
        return f"{self.studies[name].command} --games {self.fits[name]['games']}"

    def answer(self, name: str) -> Any:
        """What the study's own command says of the games that it has."""
        return run(self.binary, *shlex.split(self.command(name)), "--out", self.runs / name, quiet=True)

    def values(self, name: str) -> str:
        fit = self.fits[name]
        pieces = run(self.binary, "show", fit["game"])["pieces"]
        published = fit["published"] or {"source": "", "values": {}}

        def theirs(value: float | None) -> str:
            return "" if value is None else f"{value:.2f}"

        lowest, is_ladder = fit["rungs"][0], len(fit["rungs"]) > 1
        rows = [
            [
                f"{letter} {pieces[letter]['name']}",
                worth(fit["values"][letter]),
                worth(lowest["values"][letter]) if is_ladder else span(fit["deeper_play"][letter]),
                worth(fit["in_hand"][letter]) if letter in fit["in_hand"] else "",
                theirs(published["values"].get(letter)),
            ]
            for letter in reversed(fit["order"])
        ]
        if fit["bishop_pair"]:
            rows.append(["bishop pair", worth(fit["bishop_pair"]), "", "", theirs(published.get("bishop_pair"))])
        other_budget = f"At {lowest['nodes']:,} nodes" if is_ladder else "In deeper play"
        header = ["Piece", f"At {fit['unit']}", other_budget, "In hand", published["source"]]
        return f"{table(header, rows)}\n{course_of(fit)}{shell([self.command(name)])}"

    def difference(self, name: str, key: str) -> str:
        fit = self.fits[name]
        return f"{key} is **{cell(fit['differences'][key])}** at {fit['unit']}.\n" + shell([self.command(name)])

    def trade(self, name: str) -> str:
        answer = self.answer(name)
        sentence = (
            f"In `{answer['trade']}` at {budget_of(self.fits[name])}, the first army's score in percent is "
            f"{cell(answer['score'], 100, 1)}. Its lead at {answer['unit']} is {cell(answer['worth'])}."
        )
        return textwrap.fill(sentence, WIDTH) + "\n" + shell([self.command(name)])

    def setting(self, name: str) -> list[str]:
        fit = self.fits[name]
        return [f"`{fit['game']}`", f"{fit['nodes']:,}", fit["unit"]]

    def compounds(self) -> str:
        rows = [
            [*self.setting(name), board, cell(self.fits[name]["differences"][f"{strong}-{weak}"])]
            for name, (board, strong, weak) in COMPOUNDS.items()
        ]
        return table(["Game", "Nodes", "Unit", "Board", "Chancellor less archbishop"], rows)

    def company(self) -> str:
        terms = ["levelling", "copies", "outnumbered"]
        rows = [[*self.setting(game), *(cell(self.fits[game]["company"][term]) for term in terms)] for game in LEVELLED]
        return table(["Game", "Nodes", "Unit", *(f"`{term}`" for term in terms)], rows)

    def claims(self) -> str:
        verdicts = self.answer("claims") + run(self.binary, "claims", "crazyhouse1010", "--seed=1", quiet=True)

        def claimed(low: float | None, high: float | None) -> str:
            if low is None or high is None:
                return f"under {high:g}" if low is None else f"over {low:g}"
            return f"{low:g}" if low == high else f"{low:g} to {high:g}"

        rows = [
            [
                claim["claim"],
                claim["quantity"],
                cell(claim["measured"]),
                claimed(*claim["claimed"]),
                claim["verdict"],
            ]
            for claim in verdicts
        ]
        header = ["Claim", "Quantity", "Measured", "Agrees if", "Verdict"]
        budget = f"\nThe claims about values are judged at {budget_of(self.fits['claims'])}.\n"
        return table(header, rows) + budget + shell([self.command("claims"), "claims crazyhouse1010 --seed 1"])

    def sections(self) -> dict[str, str]:
        """The text for each marker whose games are there."""
        whole = [name for name, fit in self.fits.items() if name.startswith(fit["game"])]
        sections = {name: self.values(name) for name in whole}
        sections |= {name: self.trade(name) for name in ("tokin", "soldiers") if name in self.fits}
        if self.fits.keys() >= set(LEVELLED):
            sections["company"] = self.company()
        if "mameluke" in self.fits:
            sections["mameluke"] = self.difference("mameluke", "Y-B")
        if "claims" in self.fits:
            sections["claims"] = self.claims()
        if COMPOUNDS.keys() <= self.fits.keys():
            sections["chancellor"] = self.compounds()
        return sections
