"""The experiments behind the results pages."""

import shlex
from dataclasses import dataclass
from string import ascii_uppercase


@dataclass(frozen=True)
class Study:
    """A command and its games. With no `budget` it climbs the default ladder."""

    name: str
    question: str
    games: int
    budget: str = ""

    @property
    def command(self) -> str:
        return " ".join(part for part in (self.question, self.budget, "--seed 1") if part)


# Each group shares a run, and has weak and strong pieces so that even trades can be made of them.
ATLAS_GROUPS = [
    ["wazir", "alfil", "phoenix", "man", "camel", "champion", "dragon king", "cannon"],
    ["ferz", "dabbaba", "kirin", "woody rook", "zebra", "wizard", "dragon horse", "nightrider"],
    ["alibaba", "modern elephant", "fad", "squirrel", "gnu", "short rook", "gold general", "grasshopper"],
    ["half duck", "centaur", "bison", "bede", "griffon", "manticore", "silver general", "mao"],
]
ATLAS_BOARDS = {"chess": "8x8", "chess1010": "10x10"}
ATLAS_GAMES = {"chess": 3000, "chess1010": 4000}
FREE_LETTERS = [letter for letter in ascii_uppercase if letter not in "KQRBNPCA"]


def lettered(group: list[str]) -> dict[str, str]:
    return dict(zip(FREE_LETTERS, group, strict=False))


def atlas_name(game: str, group: list[str]) -> str:
    return f"atlas-{game}-{ATLAS_GROUPS.index(group) + 1}"


def atlas_study(game: str, group: list[str]) -> Study:
    pieces = lettered(group)
    added = " ".join(f"--piece {shlex.quote(f'{letter}={name}')}" for letter, name in pieces.items())
    question = f"values {game} {added} --for {','.join(pieces)}"
    return Study(atlas_name(game, group), question, ATLAS_GAMES[game], "--nodes 500")


STUDIES = [
    Study("chess1010", "values chess1010", 23_000),
    Study("chess1010-32k", "values chess1010", 7000, "--up-to 32k"),
    Study("claims", "claims chess1010", 3000),
    Study("chess", "values chess", 3000),
    Study("grand", "values grand", 41_600),
    Study("capablanca", "values capablanca", 23_000),
    *(Study(game, f"values {game}", 3000, "--up-to 4k") for game in ["embassy", "xiangqi"]),
    *(Study(game, f"values {game}", 3000, "--up-to 2k") for game in ["sac", "seirawan", "spartan", "orda"]),
    *(Study(game, f"values {game}", 3000, "--up-to 2k") for game in ["makruk", "janggi", "atomic"]),
    *(Study(game, f"values {game}", 8000, "--up-to 2k") for game in ["crazyhouse1010", "bughouse1010"]),
    Study("shogi", "values shogi", 24_000, "--nodes 200"),
    Study("tokin", "trade shogi +P R", 3000, "--up-to 2k"),
    Study("soldiers", "trade xiangqi 2P -", 3000, "--up-to 2k"),
    *(
        Study(f"{game}-endgame", f"values {game} --phase endgame", 3000, "--up-to 2k")
        for game in ["chess", "capablanca"]
    ),
    Study("napoleonic", "values napoleonic", 1900),
    Study("napoleonic-grande", "values napoleonic-grande", 9800, "--up-to 800"),
    Study("napoleonic-ottomans", "values napoleonic-ottomans", 3000, "--up-to 2k"),
    Study("mameluke", "values napoleonic-free --for Y-B", 1200, "--nodes 200"),
    *(atlas_study(game, group) for game in ATLAS_BOARDS for group in ATLAS_GROUPS),
    *(Study(f"two-{piece}", f"trade chess 2X N --piece X={piece}", 1200, "--nodes 500") for piece in ["ferz", "wazir"]),
]
