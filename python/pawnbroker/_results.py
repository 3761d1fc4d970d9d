"""What the commands found. Each result is a view of the command's JSON."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from pawnbroker import _drawing
from pawnbroker._run import Run

if TYPE_CHECKING:
    import pandas
    import pyarrow

Row = dict[str, Any]


class Estimate(NamedTuple):
    """A number with its 95% interval. All three are NaN where the games cannot give one yet."""

    value: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        """Half of the interval's width."""
        return (self.high - self.low) / 2


class Rung(NamedTuple):
    """The values at one budget."""

    nodes: int
    games: int
    depth: float | None
    """The mean depth that the searches reached, if the games record it."""
    values: dict[str, Estimate]


class Pattern(NamedTuple):
    """A way in which many imbalances might stray from the model together."""

    name: str
    z: float
    """How far they do, in standard errors."""
    significant: bool


def estimate(found: Mapping[str, float | None] | None) -> Estimate:
    numbers = ((found or {}).get(name) for name in Estimate._fields)
    return Estimate(*(math.nan if number is None else float(number) for number in numbers))


def estimates(found: Mapping[str, Any]) -> dict[str, Estimate]:
    return {name: estimate(item) for name, item in found.items()}


def columns(found: Mapping[str, float | None] | None) -> Row:
    return estimate(found)._asdict()


def measure_rows(profile: Mapping[str, Any]) -> list[Row]:
    """Every estimate of a balance, or of a difference between two."""
    measures = {name: item for name, item in profile.items() if isinstance(item, dict) and "low" in item}
    endings = {f"ended_by_{name}": item for name, item in profile["endings"].items()}
    return [{"measure": name, **columns(item)} for name, item in (measures | endings).items()]


@dataclass(frozen=True)
class Line:
    """A sequence of best moves."""

    score: int
    """In centipawns, for the side to move."""
    mate: int | None
    """The moves until a forced win; negative for a forced loss."""
    moves: list[str]
    """In SAN."""
    coordinates: list[str]


class Result:
    """A command's result. It prints as the command prints it."""

    def __init__(self, document: str, text: str) -> None:
        self._json, self._text = document, text
        self._found: Any = json.loads(document)

    def to_dict(self) -> Any:
        """Exactly the command's JSON."""
        return json.loads(self._json)

    def _rows(self) -> list[Row]:
        return [{name: item for name, item in self._found.items() if not isinstance(item, dict | list)}]

    def to_arrow(self) -> "pyarrow.Table":
        """The main table of the result."""
        import pyarrow

        return pyarrow.Table.from_pylist(self._rows())

    def to_pandas(self) -> "pandas.DataFrame":
        """The main table of the result. It needs pandas."""
        import pandas

        return pandas.DataFrame(self._rows())

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any:
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return _drawing.result_html(self._text, self._rows())


class Played(Result):
    """The result of one run."""

    @property
    def run(self) -> Run:
        """The folder with its games."""
        return Run(self._found["folder"])

    @property
    def games(self) -> int:
        """How many were played."""
        return int(self._found["games"])

    @property
    def warnings(self) -> list[str]:
        """What to know before trusting the numbers."""
        return list(self._found.get("warnings", []))


class Values(Played):
    """Piece values. After a sweep the attributes are those of its last budget, and the table has every budget."""

    def __init__(self, document: str, text: str) -> None:
        super().__init__(document, text)
        self._levels = self._found.get("sweep", [self._found])
        self._found = self._levels[-1]

    @property
    def unit(self) -> str:
        """The scale, such as `Q=10`."""
        return str(self._found["unit"])

    @property
    def values(self) -> dict[str, Estimate]:
        """By letter, from the weakest piece to the strongest."""
        found = estimates(self._found["values"])
        return {letter: found[letter] for letter in self._found["order"]} | found

    @property
    def in_hand(self) -> dict[str, Estimate]:
        """The same for pieces in hand."""
        return estimates(self._found["in_hand"])

    @property
    def deeper_play(self) -> dict[str, Estimate]:
        """Where each value is likely to lie if the engine searched 16 times as much."""
        return estimates(self._found["deeper_play"])

    @property
    def rungs(self) -> list[Rung]:
        """The values at each budget of a ladder, from the lowest; without a ladder, at the one budget."""
        rungs = self._found["rungs"]
        return [Rung(rung["nodes"], rung["games"], rung["depth"], estimates(rung["values"])) for rung in rungs]

    @property
    def still_moving(self) -> list[str] | None:
        """The pieces that a ladder's top rung has clearly moved; None without a ladder, or with too few games on it."""
        letters = self._found["still_moving"]
        return None if letters is None else list(letters)

    @property
    def company(self) -> dict[str, Estimate]:
        """How a piece's worth depends on the other men: `levelling`, `copies`, `pawns` and `outnumbered`."""
        return estimates(self._found["company"])

    @property
    def patterns(self) -> list[Pattern]:
        """What the test of fit has looked for. One that is `significant` is something that the model misses."""
        patterns = (self._found["lack_of_fit"] or {}).get("patterns", [])
        return [Pattern(pattern["name"], pattern["z"], pattern["significant"]) for pattern in patterns]

    @property
    def differences(self) -> dict[str, Estimate]:
        """Between any two pieces, under names such as `C-A`."""
        return estimates(self._found["differences"])

    @property
    def quantities(self) -> dict[str, Estimate]:
        """The answers to `for_`."""
        return estimates(self._found["quantities"])

    def _rows(self) -> list[Row]:
        rows = []
        for level in self._levels:
            pieces = {letter: level["values"][letter] for letter in level["order"]} | level["values"]
            for piece, value in (pieces | {f"{letter}@": item for letter, item in level["in_hand"].items()}).items():
                _, low, high = estimate(level["deeper_play"].get(piece))
                deeper = {"deeper_low": low, "deeper_high": high}
                rows.append({"piece": piece, **columns(value), **deeper, "nodes": level["nodes"]})
        return rows


class Trade(Played):
    """One imbalance, head to head."""

    @property
    def predicted(self) -> bool:
        """Whether it was not played, but predicted from stored runs."""
        return bool(self._found["predicted"])

    @property
    def score(self) -> Estimate:
        """The first army's, from 0 to 1."""
        return estimate(self._found["score"])

    @property
    def worth(self) -> Estimate:
        """The first army's lead, in the unit."""
        return estimate(self._found["worth"])

    def _rows(self) -> list[Row]:
        return [{"measure": name, **columns(self._found[name])} for name in ("score", "worth")]


class Balance(Played):
    """How fair a start is, and how it plays."""

    @property
    def measures(self) -> dict[str, Estimate]:
        """By name, such as `white_score`, `draw_rate` and `ended_by_checkmate`."""
        return {row["measure"]: estimate(row) for row in self._rows()}

    def _rows(self) -> list[Row]:
        return measure_rows(self._found)


class Comparison(Result):
    """Several games side by side."""

    @property
    def differences(self) -> list[dict[str, Estimate]]:
        """For each game after the first: each measure, less the first game's."""
        return [{row["measure"]: estimate(row) for row in measure_rows(gap)} for gap in self._found["differences"]]

    def _rows(self) -> list[Row]:
        def of(game: Mapping[str, Any]) -> list[Row]:
            pieces = [{"measure": letter, **columns(item)} for letter, item in game.get("values", {}).items()]
            return [{"game": game["game"], **row} for row in measure_rows(game) + pieces]

        return [row for game in self._found["games"] for row in of(game)]


class Claims(Result):
    """Verdicts on what has been published about a game."""

    def _rows(self) -> list[Row]:
        labels = ("claim", "quantity", "verdict")
        return [{**{name: claim[name] for name in labels}, **columns(claim["measured"])} for claim in self._found]


class SelfPlay(Played):
    """Games between equal armies."""


class Match(Played):
    """A match between two engines."""

    @property
    def score(self) -> Estimate:
        """The first engine's, from 0 to 1."""
        return estimate(self._found["score"])

    @property
    def elo(self) -> Estimate:
        """The first engine's lead."""
        return estimate(self._found["elo"])

    def _rows(self) -> list[Row]:
        return [{"measure": name, **columns(self._found[name])} for name in ("score", "elo", "normalised_elo")]


class RoundRobin(Result):
    """The matches of every engine with every other."""

    @property
    def standings(self) -> list[dict[str, Any]]:
        """The best first, each with its `name`, and its `score` and `elo` against all the others."""
        return [{**it, "score": estimate(it["score"]), "elo": estimate(it["elo"])} for it in self._found["standings"]]

    def _rows(self) -> list[Row]:
        counts = ("name", "wins", "draws", "losses")
        return [{**{key: it[key] for key in counts}, **columns(it["elo"])} for it in self._found["standings"]]


class Endgame(Result):
    """An ending, one of its positions, or the armies that force mate. Each has only its own attributes."""

    def _field(self, name: str) -> Any:
        if name not in self._found:
            raise AttributeError(f"this result has no `{name}`, only {', '.join(self._found)}")
        return self._found[name]

    @property
    def legal(self) -> int:
        """The positions of an ending with White to move."""
        return int(self._field("legal"))

    @property
    def won(self) -> int:
        """Those that White wins."""
        return int(self._field("won"))

    @property
    def drawn(self) -> int:
        """Those that neither side wins."""
        return int(self._field("drawn"))

    @property
    def lost(self) -> int:
        """Those that White loses."""
        return int(self._field("lost"))

    @property
    def longest(self) -> int:
        """The moves of an ending's longest win, or 0 if it has none."""
        return int(self._field("longest"))

    @property
    def line(self) -> list[str]:
        """Best play in SAN, from the position or from an ending's longest win."""
        return list(self._field("line"))

    @property
    def result(self) -> str:
        """Of a position: `win`, `draw` or `loss`, for the side to move."""
        return str(self._field("result"))

    @property
    def mate(self) -> int | None:
        """The moves until a position is won; negative if it is lost."""
        moves = self._field("mate")
        return None if moves is None else int(moves)

    @property
    def mating(self) -> dict[str, bool]:
        """Whether each army, such as `B+N`, forces mate."""
        return {army["army"]: army["forces_mate"] for army in self._field("mating")}

    def _rows(self) -> list[Row]:
        if "mating" in self._found:
            return [{**army, "names": ", ".join(army["names"])} for army in self._found["mating"]]
        return list(self._found.get("moves") or super()._rows())


class Training(Result):
    """A trained player."""

    @property
    def file(self) -> str:
        """The weights, to give as `weights`."""
        return str(self._found["file"])

    @property
    def elo(self) -> Estimate:
        """Its lead over the player that training began with."""
        return estimate(self._found["elo"])
