"""Measure how a run scales: with threads, and with its number of games. Needs GNU time."""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from pawnbroker_cli import add_binary_option


def seconds_for(binary: Path, games: int, processes: int, threads: int) -> float:
    """The time that some processes take to play the same games between them."""
    with tempfile.TemporaryDirectory() as folder:
        line = f"selfplay grand --games {games} --seed 1 --threads {threads} --out {{0}} --shard {{0}}/{processes}"
        started = time.perf_counter()
        running = [
            subprocess.Popen(
                [binary, *line.format(shard).split()], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
            for shard in range(processes)
        ]
        if any([process.wait() for process in running]):
            raise SystemExit(f"{line} failed")
        return time.perf_counter() - started


def threads(binary: Path, games: int, rounds: int) -> None:
    """Two processes share nothing, so their rate is twice that of one thread on a machine as busy."""
    ratios = []
    for turn in range(rounds):
        seconds = {shape: seconds_for(binary, games, *shape) for shape in [(2, 1), (1, 2)][:: -1 if turn % 2 else 1]}
        ratios.append(2 * seconds[2, 1] / seconds[1, 2])
    spread = f"from {min(ratios):.2f} to {max(ratios):.2f}"
    print(f"Two threads play {statistics.median(ratios):.2f} times the games of one ({spread}).")


def usage(binary: Path, folder: str, line: str) -> str:
    command = ["/usr/bin/time", "-f", "%M %U %S", str(binary), *line.split()]
    done = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=True)
    kilobytes, user, system = map(float, done.stderr.splitlines()[-1].split())
    return f"{user + system:.2f} s, {kilobytes / 1024:.0f} MB"


def growth(binary: Path, sizes: list[int]) -> None:
    play = "selfplay chess --nodes 20 --seed 1 --threads 2 --games {} --out {}"
    jobs = {"playing": play, "resuming": play, "verifying": "verify {1}", "exporting": "export {1}"}
    print("| Job | " + " | ".join(f"{size:,} games" for size in sizes) + " |\n|---|" + "--:|" * len(sizes))
    with tempfile.TemporaryDirectory() as folder:
        for name, line in (jobs | {"compacting": "compact {1}"}).items():
            print(f"| {name} |", " | ".join(usage(binary, folder, line.format(n, n)) for n in sizes), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_binary_option(parser)
    parser.add_argument("what", choices=["threads", "games"])
    parser.add_argument("--games", type=int, default=100, help="of each run in the comparison of threads")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000], help="of the runs that grow")
    options = parser.parse_args()
    if options.what == "threads":
        threads(options.binary.resolve(), options.games, options.rounds)
    else:
        growth(options.binary.resolve(), options.sizes)


if __name__ == "__main__":
    main()
