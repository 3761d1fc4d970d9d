"""Invents games with random boards and armies, so that what is tuned on them belongs to no one game."""

import random
import subprocess
from pathlib import Path

# 9x9 and 12x10 are left out, as are the centaur (KN), the carpenter (ND), the champion (WAD) and the wizard (FC).
# They show whether what was learnt holds for boards and pieces that it has not seen.
BOARDS = [(8, 8), (8, 8), (10, 8), (10, 8), (10, 10), (10, 10), (7, 7), (9, 8), (8, 10), (9, 10), (11, 11), (12, 8)]

# Pieces of about the same strength stand together.
LIGHT = ["N", "B", "K", "WA", "FA", "FD", "WD", "C", "Z", "nN", "F", "W", "mWcF", "B3", "R2", "mRcpR", "mBcpB", "FvN"]
LIGHT += ["gQ", "FfW", "WfF", "AD"]
MEDIUM = ["R", "R4", "NN", "BD", "BW", "FAD", "WN", "FN", "Q2", "mQcK", "NmWcF", "NC", "FDH", "fsRbK", "mRcpRF", "WZ"]
MEDIUM += ["CZ", "WyafsW"]
HEAVY = ["Q", "BN", "RN", "RF", "Q3", "RA", "BC", "RZ", "NNW", "KAD", "QN", "KfsRfhN", "FyafsF"]
ORTHODOX = {"N", "B", "R", "Q", "BN", "RN"}

PAWN, BEROLINA = "fmWfcFifmnD", "fmFfcWifmnA"
LETTERS = "ABCDEFGHIJLMNOQRS"


def wing(chance: random.Random, length: int) -> list[list[str]]:
    """The groups of the pieces from a corner to the king."""
    groups = [MEDIUM, LIGHT, LIGHT, HEAVY, chance.choice([LIGHT, MEDIUM, HEAVY]), LIGHT]
    return groups[:length]


def rules_file(chance: random.Random, share_with_drops: float) -> str:
    files, ranks = chance.choice(BOARDS)
    strangeness = chance.choice([0.2, 0.5, 0.8])

    def draw(group: list[str]) -> str:
        return chance.choice(
            group if chance.random() < strangeness else [moves for moves in group if moves in ORTHODOX]
        )

    king = files // 2
    groups = wing(chance, king)
    left = [draw(group) for group in groups]
    right = [draw(HEAVY) if group is HEAVY else moves for group, moves in zip(groups, left, strict=True)]
    white = left + right[: files - king - 1][::-1]
    # Armies that differ in one piece show what the pieces are worth.
    black = list(white)
    if chance.random() < 0.6:
        place = chance.randrange(king)
        black[place] = chance.choice(groups[place])
    letters = dict(zip(sorted({*white, *black}), LETTERS, strict=False))

    def back_rank(army: list[str]) -> str:
        row = "".join(letters[moves] for moves in army)
        return f"{row[:king]}K{row[king:]}"

    gap = [str(files)] * (ranks >= 10 and chance.random() < 0.7)
    home = [back_rank(white), *gap, "P" * files]
    away = [row.lower() for row in [back_rank(black), *gap, "P" * files]]
    rows = away + [str(files)] * (ranks - 2 * len(home)) + home[::-1]
    castles = files >= 8 and white[0] == black[0] == white[-1] and chance.random() < 0.6
    hands = "captor" if chance.random() < share_with_drops else "none"
    first_promotion = ranks - chance.choice([0, 0, 2] if ranks >= 10 else [0])
    zone = " ".join(f"*{rank}" for rank in range(first_promotion, ranks + 1))
    promotions = "".join(sorted({letters[white[0]], letters[white[min(3, king - 1)]]}))
    placement, rights, king_side = "/".join(rows), "KQkq" if castles else "-", chr(ord("a") + files - 2)
    return "\n".join(
        [
            "format = 1",
            f'start = "{placement} w {rights} - 0 1"',
            f'hands = "{hands}"',
            "[pieces]",
            'K = { moves = "K", royal = true }',
            f'P = {{ moves = "{BEROLINA if chance.random() < 0.12 else PAWN}", pawn = true }}',
            *(f'{letter} = {{ moves = "{moves}" }}' for moves, letter in letters.items()),
            "[promotion]",
            f'zone = "{zone}"',
            f'to = "{promotions}"',
            "[castling]",
            f'partner = "{letters[white[0]]}"',
            f'king_side = "{king_side}"',
            'queen_side = "c"',
            "",
        ]
    )


def invented(binary: Path, chance: random.Random, folder: Path, share_with_drops: float = 0.12) -> Path:
    """Writes a game into the folder. A few arrays start with a king in check, and are drawn again."""
    path = folder / "invented.toml"
    for _ in range(20):
        path.write_text(rules_file(chance, share_with_drops))
        if subprocess.run([binary, "perft", path, "1"], capture_output=True, check=False).returncode == 0:
            return path
    raise SystemExit(f"{binary} refuses every invented game")
