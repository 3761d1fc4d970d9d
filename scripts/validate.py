"""Check the method on real games: are the intervals honest, and does the answer ignore the first guess?

Every check keeps its games under --runs, and replays them. The script resumes where it stopped.
Run it from the root of the repository.
Exits 1 if a check fails. It needs DuckDB: pip install duckdb
"""

import argparse
import math
import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import duckdb
from atlas import mullers_formula, targets
from pawnbroker_cli import add_binary_option, margin, run

Z95 = 1.959964
# With 20 seeds, a true 95% interval would fail the check one time in 13.
COVERAGE_SEEDS = range(101, 161)
NINE, TRAINED = "examples/nine.toml", "nine-weights.toml"
SECOND_KNIGHT = "--piece Y=N --prior Y=6 --nodes 500 --games 3000"
TRADES = ["R N+2P", "Q R+B", "Q A+P", "C A+P", "A R+N", "B N+P", "Q 2R", "C R+N+P", "R B+P", "A B+N+P"]
LEFT_OUT = {
    "chess": ["KN", "ND", "WAD", "R3", "FZ", "mNcK", "BNW"],
    "capablanca": ["NAD", "FC", "KA", "B4", "WC", "RD", "mKcN"],
    "chess1010": ["NZ", "KD", "R5", "NA", "BWD", "Q4"],
}
MULLERS_QUEEN = 9.5
Runner = Callable[[str, str], Any]
Finding = tuple[str, bool]


def twin_of(play: Runner, game: str, letter: str, options: str, within: float = 0.5) -> Finding:
    """`options` make Y a twin of the piece with that letter, with a first guess of about twice its worth."""
    command = f"values {game} {options} --for Y-{letter} --seed 2"
    gap = play(f"twin-{Path(game).stem}", command)["quantities"][f"Y-{letter}"]
    holds = gap["low"] <= 0 <= gap["high"] and margin(gap) <= within
    return f"Y-{letter} = {gap['value']:.2f} ± {margin(gap):.2f}", holds


def twin(play: Runner) -> Finding:
    """A second knight under another letter, first guessed at twice its worth, must come out as a knight."""
    return twin_of(play, "chess1010", "N", SECOND_KNIGHT)


def own_twin(play: Runner) -> Finding:
    """So it must in a game on a board that no shipped player has learnt from."""
    return twin_of(play, NINE, "N", SECOND_KNIGHT)


def wide_twin(play: Runner) -> Finding:
    """And on 14x14, where the array has no knight."""
    return twin_of(play, "napoleonic", "N", "--piece N=N --piece Y=N --prior Y=7 --nodes 200 --games 4000", within=1)


def gold_twin(play: Runner) -> Finding:
    """So must a second gold general in shogi, where material decides far less."""
    return twin_of(play, "shogi", "G", "--piece Y=WfF --prior Y=14 --nodes 500 --games 5000", within=3)


def rose_twin(play: Runner) -> Finding:
    """And a second rose, whose way of moving no network has met."""
    return twin_of(play, "examples/rose.toml", "O", "--piece Y=qN --prior Y=14 --nodes 200 --games 3000")


def agree(first: Any, second: Any) -> bool:
    return bool(abs(second["value"] - first["value"]) <= math.hypot(margin(first), margin(second)))


def agreement(first: Any, second: Any) -> Finding:
    """Whether two precise estimates differ by no more than their joint interval."""
    gap, joint = second["value"] - first["value"], math.hypot(margin(first), margin(second))
    ends = " and ".join(f"{end['value']:.2f} ± {margin(end):.2f}" for end in (first, second))
    is_precise = max(margin(first), margin(second)) <= 0.5
    return f"{ends}; the gap is {gap:.2f} ± {joint:.2f}", agree(first, second) and is_precise


def unseen(play: Runner) -> Finding:
    """The centaur, which no shipped player has met, must have the same value once `train` has seen it."""
    if not Path(TRAINED).exists():
        play("", f"train {NINE} --time 1h --out {TRAINED}")
    command = f"values {NINE} --for X --nodes 500 --games 4000 --seed 3"
    before, after = play("unseen", command), play("seen", f"{command} --weights {TRAINED}")
    finding, holds = agreement(before["values"]["X"], after["values"]["X"])
    return f"before and after training, X = {finding}", holds


def priors(play: Runner) -> Finding:
    """First guesses far too low and far too high must end at one value."""
    command = "values capablanca --nodes 500 --games 4000"
    low, high = (play(f"prior-{guess}", f"{command} --prior A={guess} --seed {guess}") for guess in (6, 11))
    finding, holds = agreement(low["values"]["A"], high["values"]["A"])
    return f"from 6 and 11, A = {finding}", holds


def disagreements(first: Any, second: Any) -> tuple[list[str], int]:
    """The pieces whose two estimates differ by more than their joint interval, and how many were compared."""
    both = [piece for piece in first if first[piece] and second.get(piece) and margin(first[piece]) > 0]
    apart = [
        f"{piece} ({first[piece]['value']:.2f} and {second[piece]['value']:.2f})"
        for piece in both
        if not agree(first[piece], second[piece])
    ]
    return apart, len(both)


def all_agree(comparisons: dict[str, tuple[Any, Any]]) -> Finding:
    """One value in twenty may differ by chance."""
    found = {game: disagreements(*views) for game, views in comparisons.items()}
    apart = [f"{game} {piece}" for game, (pieces, _) in found.items() for piece in pieces]
    count = sum(compared for _, compared in found.values())
    finding = f"{count - len(apart)} of {count} values agree" + "".join(f"; not {piece}" for piece in apart)
    unseen = [game for game, (_, compared) in found.items() if not compared]
    finding += "".join(f"; {game} has too few games to compare" for game in unseen)
    return finding, not unseen and len(apart) <= math.ceil(count / 20)


def ladder(play: Runner) -> Finding:
    """The top of a ladder must agree with a run at that budget alone."""
    return all_agree(
        {
            game: (
                play(f"ladder-{game}", f"values {game} --up-to 4k --seed 1")["values"],
                play(f"top-{game}", f"values {game} --nodes 4k --seed 2")["values"],
            )
            for game in ("chess", "embassy", "xiangqi")
        }
    )


def company(play: Runner) -> Finding:
    """With the terms for company, it must not matter how a surplus is made or how many copies it has."""
    made = play("company-chess1010", "values chess1010 --nodes 200 --games 12000 --seed 1")
    # Material decides so little here that the adaptive design's few single copies would give no values.
    copied = play("copies-shogi", "values shogi --nodes 200 --games 24000 --design uniform --seed 1")
    return all_agree(
        {
            "chess1010": (made["by_removing"], made["by_adding"]),
            "shogi": (copied["single_copies"], copied["double_copies"]),
        }
    )


def trades(play: Runner) -> Finding:
    """What stored runs predict of a trade must be what playing it measures."""
    missed, games = [], ("chess1010", "capablanca")
    for game in games:
        stored = play(f"trades-{game}", f"values {game} --nodes 500 --games 5000 --seed 1")["folder"]
        for seed, trade in enumerate(TRADES, start=2):
            predicted = play("", f"trade {game} {trade} --from {stored}")["worth"]
            command = f"trade {game} {trade} --nodes 500 --precision 0.3 --seed {seed}"
            measured = play(f"trade-{game}-{seed}", command)["worth"]
            if not agree(predicted, measured):
                missed.append(f"{game} {trade} ({predicted['value']:.2f} and {measured['value']:.2f})")
    count = len(games) * len(TRADES)
    finding = f"{count - len(missed)} of {count} agree" + "".join(f"; not {trade}" for trade in missed)
    return finding, len(missed) <= count // 10


def levelling(play: Runner) -> Finding:
    """A default run, which has only small imbalances, must name the winner of three queens against seven knights."""
    stored = play("levelling", "values chess --seed 1")["folder"]
    predicted = play("", f"trade chess 3Q 7N --from {stored}")["score"]
    played = play("levelling-trade", "trade chess 3Q 7N --seed 2")["score"]
    scores = " and ".join(f"{score['value']:.0%} ± {margin(score):.0%}" for score in (predicted, played))
    is_clear = not played["low"] <= 0.5 <= played["high"]
    has_same_winner = (predicted["value"] > 0.5) == (played["value"] > 0.5)
    return f"predicted and played, the queens score {scores}", is_clear and has_same_winner


def formula(play: Runner) -> Finding:
    """`estimate` must be near what is measured of pieces that it was not fitted to, and beat their mobility alone."""
    errors: dict[str, list[float]] = {"formula": [], "mobility": [], "leapers": [], "muller": []}
    held = 0
    for game, all_moves in LEFT_OUT.items():
        pieces = dict(zip("DEFGHIJ", all_moves, strict=False))
        rules = f"{game} --unit Q=10 " + " ".join(f"--piece {letter}={moves}" for letter, moves in pieces.items())
        estimated = play("", f"estimate {rules}")
        command = f"values {rules} --for {','.join(pieces)} --nodes 500 --games 7000 --seed 5"
        measured = play(f"formula-{game}", command)["values"]
        for letter, moves in pieces.items():
            truth, ours, traits = measured[letter]["value"], estimated["values"][letter], estimated["traits"]
            held += ours["low"] <= truth <= ours["high"]
            errors["formula"].append(ours["value"] - truth)
            errors["mobility"].append(10 * math.exp(traits[letter]["mobility"] - traits["Q"]["mobility"]) - truth)
            if squares := targets(moves):
                errors["leapers"].append(ours["value"] - truth)
                errors["muller"].append(mullers_formula(squares) * 10 / MULLERS_QUEEN - truth)
    rms = {name: math.sqrt(statistics.fmean(error**2 for error in of)) for name, of in errors.items()}
    finding = (
        f"its error is {rms['formula']:.2f}, and that of mobility {rms['mobility']:.2f}; its intervals hold {held} of "
        f"{len(errors['formula'])}; for {len(errors['muller'])} leapers it is {rms['leapers']:.2f}, and Muller's "
        f"{rms['muller']:.2f}"
    )
    return finding, rms["formula"] <= min(0.4, 0.7 * rms["mobility"]) and held >= 17


def scatter(play: Runner) -> Finding:
    """Estimates from 20 seeds must scatter as much as each of them claims."""
    runs = [play(f"scatter-{seed}", f"values chess --nodes 200 --precision 0.4 --seed {seed}") for seed in range(1, 21)]
    ratios = []
    for piece in "PNBR":
        estimates = [result["values"][piece] for result in runs]
        claimed = statistics.fmean((margin(estimate) / Z95) ** 2 for estimate in estimates)
        ratios.append(statistics.variance(estimate["value"] for estimate in estimates) / claimed)
    pooled, games = math.sqrt(statistics.fmean(ratios)), statistics.fmean(result["games"] for result in runs)
    return f"the scatter is {pooled:.2f} times the claimed error, at {games:.0f} games a run", 0.75 <= pooled <= 1.25


def games_needed(play: Runner, name: str, goal: str, most: float) -> Finding:
    adaptive, uniform = (
        play(f"{name}-{design}", f"values chess1010 --nodes 200 {goal} --design {design} --seed 1")["games"]
        for design in ("adaptive", "uniform")
    )
    return f"`{goal}` takes {adaptive} games against {uniform}: {adaptive / uniform:.2f}", adaptive <= most * uniform


def design(play: Runner) -> Finding:
    """The adaptive design must need far fewer games than the uniform one."""
    return games_needed(play, "all", "--precision 0.45", 0.6)


def focus(play: Runner) -> Finding:
    """And fewer still when one difference is all that is asked for."""
    return games_needed(play, "focus", "--for C-A --precision 0.3", 0.25)


def depth(play: Runner) -> Finding:
    """The range for deeper play from 250 nodes must meet a measurement at 4,000, without being uselessly wide."""
    missed, widths = [], {}
    for game in ("chess", "capablanca", "chess1010"):
        low, high = (
            play(f"depth-{game}-{nodes}", f"values {game} --nodes {nodes} --games {games} --seed {nodes}")
            for nodes, games in ((250, 4000), (4000, 1200))
        )
        ranges = {piece: low["deeper_play"][piece] for piece, value in low["values"].items() if margin(value) > 0}
        widths[game] = statistics.median(margin(ranges[piece]) / margin(low["values"][piece]) for piece in ranges)
        missed += [
            f"{game} {piece}"
            for piece, deeper in ranges.items()
            if deeper["high"] < high["values"][piece]["low"] or high["values"][piece]["high"] < deeper["low"]
        ]
    times = ", ".join(f"{width:.1f} in {game}" for game, width in widths.items())
    finding = f"the ranges miss {', '.join(missed) or 'no piece'}; their median width in plain intervals is {times}"
    return finding, not missed and max(widths.values()) <= 3


def work_for_a_precision(folder: str) -> float:
    """All the nodes searched, times the variance of the mean score of the games that count."""
    counts = "filter (purpose <> 'depth' and round > 2)"
    query = f"select sum(nodes) * var_pop(fair_score) {counts} / count(*) {counts} from read_parquet(?)"
    return float(duckdb.execute(query, [f"{folder}/games/*.parquet"]).fetchall()[0][0])


def shortening(play: Runner) -> Finding:
    """Stopping decided games must save more than its upsets cost, and move no value."""
    short, whole = (
        play(f"shortening{flag}", f"values grand --nodes 500 --games 10000 --seed 1 {flag}")
        for flag in ("", "--play-out")
    )
    saved = 1 - work_for_a_precision(short["folder"]) / work_for_a_precision(whole["folder"])
    values = [(ours, whole["values"][piece]) for piece, ours in short["values"].items() if margin(ours) > 0]
    moved = max(abs(ours["value"] - theirs["value"]) / margin(ours) for ours, theirs in values)
    return f"it saves {saved:.0%}, and moves a value by at most {moved:.2f} of its margin", saved > 0 and moved <= 1


def playable(play: Runner) -> Finding:
    """Every built-in game must be played to a real end: mostly won, and seldom stopped at the move cap."""
    won, capped = {}, {}
    for game in play("", "games"):
        name = game["name"]
        played = play(f"playable-{name}", f"selfplay {name} --games 200 --seed 1")
        won[name] = sum(played["terminations"].get(end, 0) for end in ("checkmate", "king_captured")) / played["games"]
        capped[name] = played["capped"] / played["games"]
    fewest, most = min(won, key=lambda name: won[name]), max(capped, key=lambda name: capped[name])
    finding = f"at least {won[fewest]:.1%} are won ({fewest}) and at most {capped[most]:.1%} capped ({most})"
    return finding, won[fewest] >= 0.5 and capped[most] < 0.05


def coverage(results: list[Any], truths: dict[str, float]) -> Finding:
    """How often each interval holds its true value, among the results that give one."""
    held = {
        key: [one[key]["low"] <= truth <= one[key]["high"] for one in results if one.get(key)]
        for key, truth in truths.items()
    }
    counts = ", ".join(f"{key} in {sum(hits)} of {len(hits)}" for key, hits in held.items())
    holds = all(2 * len(hits) > len(results) and statistics.fmean(hits) >= 0.9 for hits in held.values())
    return f"the truth is within the interval of {counts}", holds


def renamed(play: Runner) -> Finding:
    """The same rules under two names must differ by nothing."""
    command = "compare chess tests/fixtures/renamed.toml --nodes 50 --games 400 --seed"
    results = [play(f"renamed-{seed}", f"{command} {seed}")["differences"][0] for seed in COVERAGE_SEEDS]
    return coverage(results, {"white_score": 0, "draw_rate": 0, "plies": 0})


def relettered(play: Runner) -> Finding:
    """An army must be even with itself under other letters."""
    command = "balance tests/fixtures/relettered.toml --nodes 50 --games 1200 --seed"
    results = [play(f"relettered-{seed}", f"{command} {seed}") for seed in COVERAGE_SEEDS]
    return coverage(results, {"army_score": 0.5, "army_gap": 0})


CHECKS = {
    check.__name__: check
    for check in (
        twin,
        own_twin,
        wide_twin,
        gold_twin,
        rose_twin,
        unseen,
        priors,
        ladder,
        company,
        trades,
        levelling,
        formula,
        scatter,
        design,
        focus,
        depth,
        shortening,
        playable,
        renamed,
        relettered,
    )
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_binary_option(parser)
    parser.add_argument("--runs", type=Path, default=Path("runs/validation"))
    parser.add_argument("--only", nargs="+", choices=list(CHECKS), default=list(CHECKS))
    parser.add_argument("--weights", default="usual", choices=["usual", "general", "terms", "derived"])
    parser.add_argument("--threads", type=int, help="the cores to play on; all by default")
    options = parser.parse_args()
    threads = ["--threads", options.threads] if options.threads else []

    def play(name: str, command: str) -> Any:
        if not name:
            return run(options.binary, *command.split())
        player = [] if "--weights" in command else ["--weights", options.weights]
        result = run(options.binary, *command.split(), *player, *threads, "--out", options.runs / name, quiet=True)
        for manifest in (options.runs / name).rglob("run.json"):
            run(options.binary, "verify", manifest.parent)
        return result

    failures = 0
    for name in options.only:
        finding, holds = CHECKS[name](play)
        failures += not holds
        print(f"{name}: {finding} ({'holds' if holds else 'FAILS'})", flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
