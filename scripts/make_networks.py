"""Make the networks that ship with the engine, from one more generation of games.

`play` adds runs of the built-in games and of invented ones to --runs, and resumes after an interruption. `fit` fits
each network to every run in its sources' folders there, and writes it to --out. A network goes on from the one that
ships, and a new one from the general player. Rebuild afterwards, since the files are compiled in, and keep a network
only if it wins a match against the build before.
"""

import argparse
import random
import tempfile
from dataclasses import dataclass
from pathlib import Path

from pawnbroker_cli import ROOT, add_binary_option, run
from random_games import DROPS, PLAIN, SMALL, WIDE, Style, invented
from random_starts import write_book

SHIPPED = ROOT / "engine/weights"
NODES, WINNING_LEAD = 250, 1200


@dataclass(frozen=True)
class Source:
    """Where games come from: a built-in game, or a style of invented ones."""

    game: str | Style
    games_in_a_run: int
    runs_in_a_round: int = 1


SOURCES = {
    "shogi": Source("shogi", 600),
    "xiangqi": Source("xiangqi", 700),
    "janggi": Source("janggi", 500),
    "atomic": Source("atomic", 2000),
    "spartan": Source("spartan", 1000),
    "orda": Source("orda", 500),
    "napoleonic": Source("napoleonic", 160),
    "napoleonic-free": Source("napoleonic-free", 160),
    "napoleonic-grande": Source("napoleonic-grande", 70),
    "chess": Source("chess", 1000),
    "capablanca": Source("capablanca", 1000),
    "chess1010": Source("chess1010", 700),
    "grand": Source("grand", 700),
    "crazyhouse": Source("crazyhouse", 100),
    "plain": Source(PLAIN, 100, 10),
    "small": Source(SMALL, 150, 2),
    "wide": Source(WIDE, 50, 4),
    "drops": Source(DROPS, 100, 4),
}
MAIN_GAMES = ["chess", "capablanca", "chess1010", "grand"]
NAPOLEONIC = ["napoleonic", "napoleonic-free", "napoleonic-grande"]
LEARNT_ALONE = ["chess", "capablanca", "shogi", "xiangqi", "janggi", "atomic", "spartan", "orda"]
WITH_DROPS = ["drops", "crazyhouse", "shogi"]
UP_TO_11X11 = [name for name in SOURCES if name not in [*WITH_DROPS, *NAPOLEONIC, "wide", "atomic"]]


@dataclass(frozen=True)
class Network:
    """A file of weights. A general one serves any pieces on boards near its game's in size."""

    game: str
    sources: list[str]
    is_general: bool = False


NETWORKS = {
    "network-8x8": Network("chess", MAIN_GAMES, is_general=True),
    "network-10x8": Network("capablanca", MAIN_GAMES, is_general=True),
    "network-10x10": Network("chess1010", MAIN_GAMES, is_general=True),
    "network-drops": Network("crazyhouse1010", ["crazyhouse"], is_general=True),
    "broad-10x10": Network("chess1010", UP_TO_11X11, is_general=True),
    "broad-14x14": Network("napoleonic", ["wide", "plain", *NAPOLEONIC], is_general=True),
    "broad-drops": Network("crazyhouse1010", WITH_DROPS, is_general=True),
    **{f"player-{game}": Network(game, [game]) for game in LEARNT_ALONE},
    **{f"player-{game}": Network(game, NAPOLEONIC) for game in NAPOLEONIC},
    "player-chess1010": Network("chess1010", ["chess1010", "grand"]),
    "player-grand": Network("grand", ["grand", "chess1010"]),
}


def play_run(options: argparse.Namespace, name: str, number: int) -> None:
    source, chance = SOURCES[name], random.Random(f"{name} {options.generation} {number}")
    folder = options.runs / name / f"{options.generation}-{number}"
    # A player that has been fitted since the build plays at once.
    player = options.out / f"player-{name}.toml"
    weights = ("--weights", player) if player.exists() else ()
    with tempfile.TemporaryDirectory() as scratch:
        rules = source.game
        game = rules if isinstance(rules, str) else invented(options.binary, chance, Path(scratch), rules)
        book = Path(scratch, "starts.epd")
        write_book(options.binary, chance, game, min(source.games_in_a_run // 2, 50), book)
        starts = ("--book", book, "--random-plies", 6, "--seed", chance.getrandbits(32))
        budget = ("--games", source.games_in_a_run, "--nodes", NODES, "--adjudicate", WINNING_LEAD)
        run(options.binary, "selfplay", game, *starts, *budget, *weights, "--out", folder, quiet=True)


def play(options: argparse.Namespace) -> None:
    for turn in range(options.rounds):
        for name in options.only or SOURCES:
            runs = SOURCES[name].runs_in_a_round
            for number in range(turn * runs, (turn + 1) * runs):
                play_run(options, name, number)


def fit(options: argparse.Namespace) -> None:
    for name in options.only or NETWORKS:
        network = NETWORKS[name]
        runs = sorted(folder for source in network.sources for folder in (options.runs / source).glob("*"))
        shipped = SHIPPED / f"{name}.toml"
        start = ["--weights", shipped if shipped.exists() else "general"]
        scope = ["--general"] if network.is_general else []
        fitted = run(options.binary, "train-network", network.game, *start, *scope, "--from", *runs)
        (options.out / f"{name}.toml").write_text(fitted["weights"])
        print(f"{name}: {fitted['positions']:,} positions")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_binary_option(parser)
    parser.add_argument("--runs", type=Path, default=Path("runs/networks"), help="the folder of the games")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="the folder of the weights")
    steps = parser.add_subparsers(required=True)
    playing = steps.add_parser("play")
    playing.add_argument("generation", type=int, help="give each player's games a number of their own")
    playing.add_argument("--rounds", type=int, default=10, help="how often to go through the sources")
    playing.add_argument("--only", nargs="+", choices=SOURCES, metavar="SOURCE")
    playing.set_defaults(step=play)
    fitting = steps.add_parser("fit")
    fitting.add_argument("--only", nargs="+", choices=NETWORKS, metavar="NETWORK")
    fitting.set_defaults(step=fit)
    options = parser.parse_args()
    options.step(options)


if __name__ == "__main__":
    main()
