"""The experiments behind the results pages."""

import shlex
from dataclasses import dataclass
from string import ascii_uppercase


@dataclass(frozen=True)
class Study:
    """A command, which plays until its intervals are within `precision` or it has played `most_games`."""

    name: str
    question: str
    most_games: int
    precision: float | None = None
    nodes: int = 500

    @property
    def command(self) -> str:
        return f"{self.question} --nodes {self.nodes} --seed 1"

    @property
    def goal(self) -> str:
        return f"--games {self.most_games}" + (f" --precision {self.precision}" if self.precision else "")


# Each group shares a run, and has weak and strong pieces so that even trades can be made of them.
ATLAS_GROUPS = [
    ["wazir", "alfil", "phoenix", "man", "camel", "champion", "dragon king", "cannon"],
    ["ferz", "dabbaba", "kirin", "woody rook", "zebra", "wizard", "dragon horse", "nightrider"],
    ["alibaba", "modern elephant", "fad", "squirrel", "gnu", "short rook", "gold general", "grasshopper"],
    ["half duck", "centaur", "bison", "bede", "griffon", "manticore", "silver general", "mao"],
]
ATLAS_BOARDS = {"chess": "8x8", "chess1010": "10x10"}
FREE_LETTERS = [letter for letter in ascii_uppercase if letter not in "KQRBNPCA"]


def lettered(group: list[str]) -> dict[str, str]:
    return dict(zip(FREE_LETTERS, group, strict=False))


def atlas_name(game: str, group: list[str]) -> str:
    return f"atlas-{game}-{ATLAS_GROUPS.index(group) + 1}"


def atlas_study(game: str, group: list[str]) -> Study:
    pieces = lettered(group)
    added = " ".join(f"--piece {shlex.quote(f'{letter}={name}')}" for letter, name in pieces.items())
    return Study(atlas_name(game, group), f"values {game} {added} --for {','.join(pieces)}", 6000, 0.4)


STUDIES = [
    Study("chess", "values chess", 6000, 0.15, nodes=1000),
    *(Study(game, f"values {game}", 24_000, 0.15) for game in ["chess1010", "capablanca", "grand", "embassy"]),
    *(Study(game, f"values {game}", 16_000, 0.4) for game in ["xiangqi", "makruk", "spartan", "orda"]),
    Study("seirawan", "values seirawan", 6000, 0.25),
    Study("shogi", "values shogi", 30_000, 0.4, nodes=300),
    *(atlas_study(game, group) for game in ATLAS_BOARDS for group in ATLAS_GROUPS),
    *(Study(f"two-{piece}", f"trade chess 2X N --piece X={piece}", 1200) for piece in ["ferz", "wazir"]),
    Study("claims", "claims chess1010", 5000),
    Study("sac", "values sac", 12_000, 0.4),
    Study("crazyhouse1010", "values crazyhouse1010", 8000, 0.5, nodes=300),
    Study("bughouse1010", "values bughouse1010", 5000, 0.5, nodes=300),
    Study("napoleonic", "values napoleonic", 24_000, 0.4, nodes=200),
    Study("napoleonic-grande", "values napoleonic-grande", 30_000, 0.6, nodes=150),
    Study("napoleonic-ottomans", "values napoleonic-ottomans", 3000, 0.4),
    Study("mameluke", "values napoleonic-free --for Y-B", 1200, nodes=200),
    Study("chess-endgame", "values chess --phase endgame", 1500, nodes=1000),
    Study("capablanca-endgame", "values capablanca --phase endgame", 1500),
]
