"""Fit the formula of `pawnbroker estimate` to the games that `make_networks.py play` has stored.

A game's result is predicted from the men that it starts with. The formula is then set against the atlas, which has no
part in the fit, and its errors there give the intervals. It needs DuckDB and NumPy. Rebuild afterwards.
"""

import argparse
import csv
import json
import re
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
from atlas import mullers_formula, targets
from numpy.typing import NDArray
from pawnbroker_cli import ROOT, add_binary_option, run
from studies import ATLAS_BOARDS

Array = NDArray[np.float64]

GAME_OF_BOARD = {board: game for game, board in ATLAS_BOARDS.items()}
# No weight is expected to be much more than one.
PRIOR_PRECISION = 1.0
STEPS = 30
Z95 = 1.959964


@dataclass(frozen=True)
class Games:
    """The games of one set of rules."""

    # A row for each kind.
    traits: Array
    # A row for each game, with White's count of each kind, and Black's.
    white: Array
    black: Array
    scores: Array
    has_drops: bool


def toml_value(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (f"{json.dumps(key)} = {toml_value(item)}" for key, item in value.items() if item is not None)
        return "{" + ", ".join(pairs) + "}"
    return "[" + ", ".join(map(toml_value, value)) + "]" if isinstance(value, list) else json.dumps(value)


def read(binary: Path, folder: Path, names: list[str]) -> Games:
    rules = json.loads((folder / "run.json").read_text(encoding="utf-8"))["rules"]
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "game.toml")
        path.write_text("".join(f"{key} = {toml_value(value)}\n" for key, value in rules.items() if value is not None))
        traits = run(binary, "estimate", path, quiet=True)["traits"]
    query = "SELECT start_fen, fair_score FROM read_parquet(?)"
    games = duckdb.execute(query, [str(folder / "games/*.parquet")]).fetchall()
    men = [Counter(re.findall(r"\+?[A-Za-z]", fen.split()[0])) for fen, _ in games]
    white, black = (np.array([[it[case(kind)] for kind in traits] for it in men]) for case in (str.upper, str.lower))
    rows = np.array([[of_kind[name] for name in names] for of_kind in traits.values()])
    return Games(rows, white, black, np.array([score for _, score in games]), rules.get("hands") == "captor")


def predict(games: Games, numbers: Array) -> tuple[Array, Array]:
    """White's log-odds, and their gradient. The last four numbers are the first move and the scale of a lead, which
    depends on drops and on how much is on the board."""
    weights, (first_move, scale, with_drops, crowding) = numbers[:-4], numbers[-4:]
    values = np.exp(games.traits @ weights)
    surplus, both = (games.white - games.black) * values, (games.white + games.black) * values
    material = both.sum(axis=1)
    slope = np.exp(scale + with_drops * games.has_drops + crowding * np.log(material))
    lead = slope * surplus.sum(axis=1)
    of_weights = (slope[:, None] * surplus + (lead * crowding / material)[:, None] * both) @ games.traits
    of_scale = np.column_stack([np.ones_like(lead), lead, lead * games.has_drops, lead * np.log(material)])
    return first_move + lead, np.hstack([of_weights, of_scale])


def fit(everything: list[Games], names: list[str]) -> tuple[Array, Array]:
    """The weights, by Gauss and Newton from those of mobility alone, and their standard errors."""
    start = np.array([float(name == "mobility") for name in names] + [0, 0, 0, 0])
    numbers = start.copy()
    for _ in range(STEPS):
        information, gradient = PRIOR_PRECISION * np.eye(len(numbers)), PRIOR_PRECISION * (start - numbers)
        for games in everything:
            logits, slopes = predict(games, numbers)
            expected = 1 / (1 + np.exp(-logits))
            information += (slopes.T * expected * (1 - expected)) @ slopes
            gradient += slopes.T @ (games.scores - expected)
        step = np.linalg.solve(information, gradient)
        numbers += step / max(1, 2 * np.abs(step).max())
    return numbers[:-4], np.sqrt(np.diag(np.linalg.inv(information)))[:-4]


def likeliest_errors(errors: Array, values: Array, queens: Array) -> list[float]:
    """The spread of the errors, as a share of the value and of the queen."""

    def cost(shares: list[float]) -> float:
        variances = (shares[0] * values) ** 2 + (shares[1] * queens) ** 2
        return float((errors**2 / variances + np.log(variances)).sum())

    return min(([a / 200, b / 500] for a in range(1, 80) for b in range(1, 80)), key=cost)


def against_the_atlas(binary: Path, weights: dict[str, float]) -> list[float]:
    """Prints how well the formula gives the atlas's values, and returns the spread of its errors."""
    rows = []
    with (ROOT / "docs/results/atlas.csv").open(encoding="utf-8") as file:
        for piece in csv.DictReader(file):
            found = run(binary, "estimate", GAME_OF_BOARD[piece["board"]], "--piece", f"X={piece['moves']}", quiet=True)
            gap = {name: found["traits"]["X"][name] - found["traits"]["Q"][name] for name in weights}
            queen = float(piece["unit"].removeprefix("Q="))
            ours = queen * np.exp(sum(weights[name] * gap[name] for name in weights))
            squares = targets(piece["moves"]) if piece["board"] == "8x8" else None
            mullers = mullers_formula(squares) if squares else np.nan
            rows.append((float(piece["value"]), queen, ours, queen * np.exp(gap["mobility"]), mullers))
    measured, queens, formula, derived, muller = np.array(rows).T
    errors = likeliest_errors(formula - measured, formula, queens)
    held = np.abs(formula - measured) <= Z95 * np.hypot(errors[0] * formula, errors[1] * queens)
    print(f"The intervals hold {held.sum()} of the atlas's {len(held)} values.")
    leapers = ~np.isnan(muller)
    for title, values, among in [
        ("the formula", formula, ...),
        ("the derived values", derived, ...),
        (f"the formula, for {leapers.sum()} leapers on 8x8", formula, leapers),
        ("Muller's formula, for those", muller, leapers),
    ]:
        print(f"Root-mean-square error of {title}: {np.sqrt(np.mean((values - measured)[among] ** 2)):.2f}")
    return errors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_binary_option(parser)
    parser.add_argument("runs", type=Path, nargs="+", help="run folders whose starts have unequal armies")
    parser.add_argument("--out", type=Path, default=ROOT / "analysis/src/formula/fitted.json")
    options = parser.parse_args()
    names = list(run(options.binary, "estimate", "chess", quiet=True)["traits"]["N"])
    everything = [read(options.binary, folder, names) for folder in options.runs]
    print(f"{sum(len(games.scores) for games in everything):,} games in {len(everything)} runs")
    numbers, errors = fit(everything, names)
    for name, weight, error in zip(names, numbers, errors, strict=True):
        print(f"{name:34} {weight:+.2f} ± {Z95 * error:.2f}")
    weights = {name: round(float(weight), 4) for name, weight in zip(names, numbers, strict=True)}
    seen = np.vstack([games.traits[games.white.any(axis=0)] for games in everything]).T
    formula = {
        "weights": weights,
        "seen": {name: [round(it.mean(), 4), round(it.std(), 4)] for name, it in zip(names, seen, strict=True)},
        "errors": against_the_atlas(options.binary, weights),
    }
    options.out.write_text(json.dumps(formula, indent=2) + "\n")


if __name__ == "__main__":
    main()
