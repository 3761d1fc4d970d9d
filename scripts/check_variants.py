"""Compare Pawnbroker's reading of a variants.ini with Fairy-Stockfish's own (PyPI's pyffish).

For every section that Pawnbroker loads, both list the legal moves along seeded random games.
Exits 1 if they ever differ, or if fewer sections load than --at-least asks for.
"""

import argparse
import json
import random
import re
import subprocess
import sys
from pathlib import Path

import pyffish


class RefusedError(Exception):
    """Pawnbroker does not accept the game or the moves."""


def show(binary: Path, game: str, moves: list[str]) -> list[str]:
    command = [str(binary), "show", "--json", f"--moves={' '.join(moves)}", "--", game]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode == 2:
        raise RefusedError(done.stderr.strip())
    done.check_returncode()
    return sorted(json.loads(done.stdout)["legal_moves"])


def compare_game(binary: Path, ini: Path, section: str, plies: int, chance: random.Random) -> str | None:
    """Play one random game, and describe the first disagreement."""
    start = pyffish.start_fen(section)
    moves: list[str] = []
    for _ in range(plies):
        ours, theirs = show(binary, f"{ini}:{section}", moves), sorted(pyffish.legal_moves(section, start, moves))
        if ours != theirs:
            extra, missing = sorted(set(ours) - set(theirs)), sorted(set(theirs) - set(ours))
            return f"in {pyffish.get_fen(section, start, moves)} only we have {extra} and only they have {missing}"
        if not ours:
            break
        # Drops would crowd out everything else; promotions would hardly ever be chosen.
        weights = [0.1 if "@" in move else 5 if move[-1].isalpha() else 1 for move in ours]
        moves += chance.choices(ours, weights)
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ini", type=Path)
    parser.add_argument("--binary", type=Path, default=Path("target/release/pawnbroker"))
    parser.add_argument("--games", type=int, default=2, help="random games for each section")
    parser.add_argument("--plies", type=int, default=120)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--at-least", type=int, default=1, help="sections that must load")
    parser.add_argument("--require", nargs="*", default=[], help="sections that must be among them")
    parser.add_argument("--refusals", action="store_true", help="say why each other section is refused")
    options = parser.parse_args()

    text = options.ini.read_text(encoding="utf-8-sig")
    pyffish.load_variant_config(text)
    sections = re.findall(r"^\[([^\]:]+)", text, re.MULTILINE)
    loaded, faults = [], 0
    for section in sections:
        try:
            show(options.binary, f"{options.ini}:{section}", [])
        except RefusedError as refusal:
            if options.refusals:
                print(f"{section}: {refusal}")
            continue
        loaded.append(section)
        chance = random.Random(f"{options.seed} {section}")
        games = (
            compare_game(options.binary, options.ini, section, options.plies, chance) for _ in range(options.games)
        )
        fault = next(filter(None, games), None)
        faults += fault is not None
        print(f"{section}: {fault or 'agrees'}", flush=True)

    absent = sorted(set(options.require) - set(loaded))
    print(
        f"{len(loaded)} of {len(sections)} sections load, {faults} disagree" + (f"; absent: {absent}" if absent else "")
    )
    return int(faults > 0 or len(loaded) < options.at_least or bool(absent))


if __name__ == "__main__":
    sys.exit(main())
