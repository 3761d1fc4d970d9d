"""Other people's programs drive the engine."""

import io
import re
import shutil
import subprocess

import chess
import chess.engine
import chess.pgn
import chess.variant
import pytest

OPENERS = [chess.engine.SimpleEngine.popen_uci, chess.engine.SimpleEngine.popen_xboard]


def installed(name):
    return shutil.which(name) or shutil.which(name, path="/usr/games")


@pytest.mark.parametrize("opener", OPENERS)
@pytest.mark.parametrize("board_type", [chess.Board, chess.variant.CrazyhouseBoard])
def test_python_chess_plays_a_whole_game(program, opener, board_type):
    board = board_type()
    with opener(program.path) as engine:
        while not board.is_game_over(claim_draw=True):
            board.push(engine.play(board, chess.engine.Limit(time=1, depth=3)).move)
    assert board.ply() > 10


@pytest.mark.parametrize("opener", OPENERS)
def test_python_chess_analyses(program, opener):
    with opener(program.path) as engine:
        info = engine.analyse(chess.Board("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"), chess.engine.Limit(time=0.2))
    assert (info["score"].white().mate(), info["pv"][0].uci()) == (1, "a1a8")


def test_python_chess_reads_our_pgn(program, tmp_path):
    summary = program.run("selfplay crazyhouse --games 10 --nodes 100 --seed 1 --out", tmp_path)
    text = io.StringIO(program.run("export", tmp_path))
    games = list(iter(lambda: chess.pgn.read_game(text), None))
    assert [game.errors for game in games] == [[]] * 10
    assert sum(len(list(game.mainline_moves())) for game in games) == summary["positions"]


@pytest.mark.parametrize(
    ("variant", "rival"), [("grand", "fairy-stockfish"), ("capablanca", "fairy-stockfish"), ("chess1010", None)]
)
def test_xboard_runs_a_whole_game(program, tmp_path, variant, rival):
    saved = tmp_path / "game.pgn"
    options = f"-variant {variant} -mg 1 -tc 0:30 -inc 0 -depth 4"
    options += " -noGUI -xexit -popupExitMessage false -saveSettingsOnExit false"
    engines = ["-fcp", program.path, "-scp", installed(rival) if rival else program.path]
    command = ["xvfb-run", "-a", installed("xboard"), *options.split(), *engines, "-sgf", str(saved)]
    subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120, check=False)
    text = " ".join(saved.read_text().split())
    ending = re.search(r"\{([^{}]*)\} (1-0|0-1|1/2-1/2)$", text)
    assert ending and " 10. " in text, text
    assert not re.search("forfeit|illegal|false|time|exit", ending[1], re.IGNORECASE), text
