"""Make the networks that ship with the engine, from one more generation of games.

The built-in player plays the main games and many invented ones. Each network is then fitted afresh to the games of
every generation under --runs. The script resumes after an interruption. Rebuild afterwards, since the files are
compiled in, and keep a new network only if it wins a match against the build before.
"""

import argparse
import random
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from pawnbroker_cli import ROOT, add_binary_option, run
from random_games import invented

NODES, WINNING_LEAD = 600, 1000
# One run in this many is of a built-in game.
BUILT_IN_EVERY = 3
BUILT_IN_GAMES, INVENTED_GAMES = 300, 120
ON_TWO_BOARDS = {"bughouse1010"}
# With a piece added, a game has the general terms and no stored runs to tune them on. The networks stand on those.
ON_GENERAL_TERMS = ("--piece", "Y=WN", "--weights", "terms")


@dataclass(frozen=True)
class Family:
    """Networks that learn from the same games."""

    name: str
    share_with_drops: float
    built_in: list[str]
    # Each network's name, with a game on its board.
    networks: dict[str, str]


FAMILIES = [
    Family(
        "plain",
        0,
        ["chess1010", "chess", "grand", "capablanca", "seirawan"],
        {"10x10": "chess1010", "10x8": "capablanca", "8x8": "chess"},
    ),
    Family("drops", 1, ["crazyhouse1010", "crazyhouse", "bughouse1010"], {"drops": "crazyhouse1010"}),
]


def play(binary: Path, family: Family, seed: int, runs: Path) -> None:
    turn, place = divmod(seed, BUILT_IN_EVERY)
    with tempfile.TemporaryDirectory() as scratch:
        game, games = family.built_in[turn % len(family.built_in)], BUILT_IN_GAMES
        if place:
            chance = random.Random(f"network {seed}")
            game, games = str(invented(binary, chance, Path(scratch), family.share_with_drops)), INVENTED_GAMES
        # A game on two boards cannot be adjudicated.
        ending = () if game in ON_TWO_BOARDS else ("--adjudicate", WINNING_LEAD)
        budget = ("--games", games, "--nodes", NODES, *ending)
        run(binary, "selfplay", game, *budget, "--seed", seed, "--out", runs / str(seed), quiet=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_binary_option(parser)
    parser.add_argument("generation", type=int, help="give each build's games a number of their own")
    parser.add_argument("--count", type=int, default=250, help="how many runs each family plays")
    parser.add_argument("--time", default="4m", help="for the training of each network")
    parser.add_argument("--runs", type=Path, default=Path("runs/networks"), help="other runs may be copied in too")
    parser.add_argument("--out", type=Path, default=ROOT / "engine/weights")
    options = parser.parse_args()
    for family in FAMILIES:
        runs = options.runs / family.name
        for number in range(options.count):
            play(options.binary, family, options.generation * 100_000 + number, runs)
        for name, game in family.networks.items():
            file = options.runs / f"network-{name}-{options.generation}.toml"
            lessons = ("--from", *sorted(runs.iterdir()), "--time", options.time)
            trained = run(options.binary, "train", game, *ON_GENERAL_TERMS, *lessons, "--seed", 1, "--out", file)
            if trained["player"] != "network":
                raise SystemExit(f"the {name} network did not beat the terms; give it more games or more time")
            shutil.copyfile(file, options.out / f"network-{name}.toml")


if __name__ == "__main__":
    main()
