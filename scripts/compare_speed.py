"""Measure Pawnbroker's speed against Fairy-Stockfish's and Sjaak II's, one thread each, in one run.

The programs take turns, and every rate is the median over the rounds. All search the positions
of `pawnbroker bench`. Start-up and loading are outside the timed part.
"""

import argparse
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from pawnbroker_cli import add_binary_option, run

# Our runs are repeated for this long, so that they meet as much of the machine's noise as the slower programs' do.
SHORTEST_SECONDS = 1.0


class Peer:
    def __init__(self, path: str) -> None:
        self.process = subprocess.Popen([path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)

    def replies(self, commands: str, last: str) -> Iterator[str]:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(commands + "\n")
        for line in self.process.stdout:
            yield line
            if line.startswith(last):
                return
        raise SystemExit(f"{self.process.args!r} ended unexpectedly")

    def ask(self, commands: str, last: str) -> list[str]:
        return list(self.replies(commands, last))


class Sjaak(Peer):
    def __init__(self, path: str) -> None:
        super().__init__(path)
        self.name = self.ask("xboard\nprotover 2\nping 0", "pong")[0].strip()

    def perft_rate(self, game: str, depth: int, expected: int) -> float:
        """It counts every depth in turn, and gives each one's own rate."""
        *_, leaves, _, rate = self.ask(f"new\nvariant {game}\nforce\nperft {depth}\nping 0", "pong")[-2].split()
        if int(leaves) != expected:
            raise SystemExit(f"Sjaak II counts {leaves} leaves, not {expected}")
        return float(rate.removesuffix("nps"))

    def search_rate(self, game: str, positions: list[str], nodes: int) -> float:
        """It tells its nodes only with each new best line, so a search is timed up to the last of those."""
        total_nodes, total_seconds = 0, 0.0
        for fen in positions:
            self.ask(f"new\nvariant {game}\nforce\nsetboard {fen}\npost\nst 600\nmaxnodes {nodes}\nping 0", "pong")
            started, searched, seconds = time.perf_counter(), 0, 0.0
            for words in map(str.split, self.replies("go", "move")):
                if len(words) > 4 and words[0].isdigit():
                    searched, seconds = int(words[3]), time.perf_counter() - started
            total_nodes, total_seconds = total_nodes + searched, total_seconds + seconds
        return total_nodes / total_seconds


class Stockfish(Peer):
    """Stockfish or Fairy-Stockfish. The first plays chess, and ignores the name of the game."""

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self.name = next(line for line in self.ask("uci", "uciok") if line.startswith("id name"))[8:].strip()

    def timed(self, game: str, position: str, go: str, last: str) -> tuple[list[str], float]:
        self.ask(f"setoption name UCI_Variant value {game}\nucinewgame\nposition {position}\nisready", "readyok")
        started = time.perf_counter()
        return self.ask(go, last), time.perf_counter() - started

    def perft_rate(self, game: str, depth: int, expected: int) -> float:
        lines, seconds = self.timed(game, "startpos", f"go perft {depth}", "Nodes searched")
        if int(lines[-1].split()[-1]) != expected:
            raise SystemExit(f"the two programs count different leaves: {lines[-1]} against {expected}")
        return expected / seconds

    def search_rate(self, game: str, positions: list[str], nodes: int) -> float:
        total_nodes, total_seconds = 0, 0.0
        for fen in positions:
            lines, seconds = self.timed(game, f"fen {fen}", f"go nodes {nodes}", "bestmove")
            total_nodes += int(
                next(line for line in reversed(lines) if " nodes " in line).split(" nodes ")[1].split()[0]
            )
            total_seconds += seconds
        return total_nodes / total_seconds


def measures(
    binary: Path, peer: Stockfish, sjaak: Sjaak, stockfish: Stockfish, depth: int, nodes: int
) -> dict[str, Callable[[], float]]:
    """Each measurement by name, in the order that a round takes them."""

    def ours(*arguments: object) -> Callable[[], float]:
        def rate() -> float:
            runs: list[Any] = []
            while (seconds := sum(done["seconds"] for done in runs)) < SHORTEST_SECONDS:
                runs.append(run(binary, *arguments))
            return float(sum(done["nodes"] for done in runs) / seconds)

        return rate

    def search(game: str, *flags: str) -> Callable[[], float]:
        return ours("bench", game, "--nodes", nodes, *flags)

    def peer_search(other: Stockfish | Sjaak, game: str) -> Callable[[], float]:
        positions = run(binary, "bench", game, "--nodes", 1)["positions"]
        return lambda: other.search_rate(game, positions, nodes)

    leaves = run(binary, "perft", "grand", depth)["nodes"]
    return {
        "perft": ours("perft", "grand", depth),
        "peer perft": lambda: peer.perft_rate("grand", depth, leaves),
        "perft listed": ours("perft", "grand", depth, "--no-bulk"),
        "sjaak perft": lambda: sjaak.perft_rate("grand", depth, leaves),
        "peer grand": peer_search(peer, "grand"),
        "grand": search("grand"),
        "grand terms": search("grand", "--weights=terms"),
        "sjaak grand": peer_search(sjaak, "grand"),
        "napoleonic": search("napoleonic"),
        "napoleonic-grande": search("napoleonic-grande"),
        "crazyhouse": search("crazyhouse"),
        "peer crazyhouse": peer_search(peer, "crazyhouse"),
        "chess": search("chess"),
        "stockfish chess": peer_search(stockfish, "chess"),
    }


COMPARISONS = [
    ("perft `grand`, last ply in bulk", "perft", "Fairy-Stockfish", "peer perft"),
    ("perft `grand`, every move listed", "perft listed", "Fairy-Stockfish", "peer perft"),
    ("search `grand`", "grand", "Fairy-Stockfish", "peer grand"),
    ("search `grand`, terms alone", "grand terms", "Fairy-Stockfish", "peer grand"),
    ("search `grand`", "grand", "our terms alone", "grand terms"),
    ("search `crazyhouse`", "crazyhouse", "Fairy-Stockfish", "peer crazyhouse"),
    ("perft `grand`, every move listed", "perft listed", "Sjaak II", "sjaak perft"),
    ("search `grand`", "grand", "Sjaak II", "sjaak grand"),
    ("search `chess`", "chess", "Stockfish", "stockfish chess"),
    ("search `napoleonic`", "napoleonic", "our `grand`, terms alone", "grand terms"),
    ("search `napoleonic-grande`", "napoleonic-grande", "our `grand`, terms alone", "grand terms"),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_binary_option(parser)
    for option, name in (("--peer", "fairy-stockfish"), ("--sjaak", "sjaakii"), ("--stockfish", "stockfish")):
        installed = shutil.which(name) or shutil.which(name, path="/usr/games")
        parser.add_argument(option, default=installed, required=not installed, help=f"the {name} program")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--depth", type=int, default=4, help="of perft")
    parser.add_argument("--nodes", type=int, default=100_000, help="for each position searched")
    options = parser.parse_args()

    peer, sjaak, stockfish = Stockfish(options.peer), Sjaak(options.sjaak), Stockfish(options.stockfish)
    try:
        measure = measures(options.binary, peer, sjaak, stockfish, options.depth, options.nodes)
        rounds = [{name: rate() for name, rate in measure.items()} for _ in range(options.rounds)]
    finally:
        for program in (peer, sjaak, stockfish):
            program.process.communicate("quit\n")

    print(f"Against {peer.name}, {sjaak.name} and {stockfish.name}.")
    print(f"The rates are medians of {options.rounds} rounds, in millions of nodes a second.\n")
    print("| Measure | Pawnbroker | Compared with | Its rate | Ratio |\n|---|--:|---|--:|--:|")
    for title, ours, other, theirs in COMPARISONS:
        our_rate, their_rate = (statistics.median(rates[name] for rates in rounds) / 1e6 for name in (ours, theirs))
        ratio = our_rate / their_rate
        print(f"| {title} | {our_rate:.3f} | {other} | {their_rate:.3f} | {ratio:.2f} |")


if __name__ == "__main__":
    main()
