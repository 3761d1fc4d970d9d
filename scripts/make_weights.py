"""Make the tuned weights that ship with the engine.

Each game gets two generations: play an experiment with the weights so far, and then fit them to all its games so far.
The script resumes after an interruption. Rebuild afterwards, since the files are compiled in.
"""

import argparse
from pathlib import Path

from pawnbroker_cli import ROOT, add_binary_option, run

# The nodes a move, and the games of each generation.
RECIPES = {
    "grand": (1000, [2000, 5000]),
    "capablanca": (1000, [2000, 5000]),
    "crazyhouse": (1000, [2000, 3000]),
    "napoleonic": (500, [1000, 1000]),
    "chess1010": (1000, [2000, 3000]),
    "chess": (1000, [2000, 3000]),
}


def make(binary: Path, game: str, runs: Path, destination: Path) -> None:
    nodes, generations = RECIPES[game]
    weights: Path | str = "derived"
    folders: list[Path] = []
    for seed, games in enumerate(generations, 1):
        folders.append(runs / f"{game}-{seed}")
        settings = ["--weights", weights, "--nodes", nodes, "--games", games, "--seed", seed]
        run(binary, "values", game, *settings, "--out", folders[-1], quiet=True)
        tuned = destination if seed == len(generations) else folders[-1].with_suffix(".toml")
        fit = run(binary, "tune", game, "--weights", weights, "--from", *folders, "--out", tuned, quiet=True)
        print(f"{game}, generation {seed}: error {fit['error_before']:.5f} to {fit['error_after']:.5f}", flush=True)
        weights = tuned


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_binary_option(parser)
    parser.add_argument("--game", action="append", choices=list(RECIPES), help="only this one; may be repeated")
    parser.add_argument("--runs", type=Path, default=Path("runs/weights"))
    parser.add_argument("--out", type=Path, default=ROOT / "engine/weights")
    options = parser.parse_args()
    for game in options.game or RECIPES:
        make(options.binary, game, options.runs, options.out / f"{game}.toml")


if __name__ == "__main__":
    main()
