"""Every limit holds at its edge and refuses just past it, in little memory and time."""

import resource
import string
import subprocess

import pytest

MB = 1 << 20
CHILD = "format = 1\ninherits = 'chess'\n"
START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
BOOK = "selfplay chess --games 2 --nodes 10 --threads 1 --out run --book"


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (200 * MB, 200 * MB))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


def run_capped(program, folder, files, line):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    command, typed = [program.path, *line.split()], files.get("stdin", "")
    return subprocess.run(command, cwd=folder, input=typed, capture_output=True, text=True, preexec_fn=cap, timeout=120)


def kings(files, ranks):
    return "/".join([f"k{files - 1}", *[str(files)] * (ranks - 2), f"K{files - 1}"])


def board(files, ranks):
    return {"g.toml": f"{CHILD}start = '{kings(files, ranks)} w - - 0 1'\ncastling = []\n"}, "perft g.toml 2"


def ini_board(files, ranks):
    keys = f"maxFile = {files}\nmaxRank = {ranks}\ncastling = false\nstartFen = {kings(files, ranks)} w - - 0 1"
    return {"v.ini": f"[g:chess]\n{keys}\n"}, "perft v.ini:g 2"


def kinds(count):
    letters = [letter for letter in string.ascii_uppercase + "Ä" if letter not in "KQRBNP"][: count - 6]
    pieces = "".join(f"[pieces.'{letter}']\nmoves = 'W'\n" for letter in letters)
    return {"g.toml": CHILD + pieces}, "perft g.toml 2"


def padded(text, size):
    return (text + "# a comment, again and again\n" * (size // 20))[: size - 1] + "\n"


def inheriting(depth):
    files = {f"{level}.toml": f"format = 1\ninherits = '{level - 1}.toml'\n" for level in range(2, depth + 1)}
    return files | {"1.toml": CHILD}, f"perft {depth}.toml 1"


def ini_inheriting(depth):
    sections = "".join(f"[g{level}:g{level - 1}]\n" for level in range(2, depth + 1))
    return {"v.ini": "[g1:chess]\n" + sections}, f"perft v.ini:g{depth} 1"


def nested(depth):
    return {"b.pgn": "1. e4 " + "(1. d4 " * depth + ")" * depth + " e5 *\n"}, f"{BOOK} b.pgn"


def long_game(moves):
    return {"b.pgn": "Nf3\nNf6\nNg1\nNg8\n" * (moves // 4) + "e4\n" * (moves % 4)}, f"{BOOK} b.pgn"


def line(text, length):
    return text.ljust(length) + "\n"


LIMITS = {
    "files": (lambda n: board(n, 8), 26, "26 files"),
    "ranks": (lambda n: board(3, n), 26, "26 ranks"),
    "squares": (lambda n: board(*{320: (20, 16), 321: (23, 14)}[n]), 320, "320"),
    "ini files": (lambda n: ini_board(n, 8), 26, "26"),
    "ini ranks": (lambda n: ini_board(8, n), 26, "26"),
    "ini squares": (lambda n: ini_board(*{320: (20, 16), 321: (23, 14)}[n]), 320, "320"),
    "kinds": (kinds, 26, "26"),
    "betza": (lambda n: ({}, f"perft chess 1 --piece X={'fW' * 100}{'F' * (n - 200)}"), 200, "200"),
    "toml size": (lambda n: ({"g.toml": padded(CHILD, n)}, "perft g.toml 1"), 4 * MB, "4 MB"),
    "ini size": (lambda n: ({"v.ini": padded("[g:chess]\n", n)}, "perft v.ini:g 1"), 4 * MB, "4 MB"),
    "toml depth": (inheriting, 32, "32"),
    "ini depth": (ini_inheriting, 32, "32"),
    "toml line": (lambda n: ({"g.toml": CHILD + line("#", n)}, "perft g.toml 1"), MB, "1 MB"),
    "ini line": (lambda n: ({"v.ini": line("[g:chess]", n)}, "perft v.ini:g 1"), MB, "1 MB"),
    "epd line": (lambda n: ({"b.epd": line(START, n)}, f"{BOOK} b.epd"), MB, "1 MB"),
    "pgn line": (lambda n: ({"b.pgn": line("1. e4 e5", n)}, f"{BOOK} b.pgn"), MB, "1 MB"),
    "uci line": (lambda n: ({"stdin": "uci\n" + line("position startpos", n)}, "engine"), MB, "1 MB"),
    "xboard line": (lambda n: ({"stdin": "xboard\n" + line("new", n)}, "engine"), MB, "1 MB"),
    "variations": (nested, 256, "256"),
    "moves": (long_game, 100_000, "100"),
    "hands": (
        lambda n: (
            {"b.epd": f"k7/8/8/8/8/8/8/K7[{'P' * (n - 2)}] w - -"},
            BOOK.replace("chess", "crazyhouse") + " b.epd",
        ),
        255,
        "255",
    ),
}


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_holds_at_its_edge_and_is_named_past_it(program, tmp_path, name):
    make, edge, named = LIMITS[name]
    within = run_capped(program, tmp_path / "within", *make(edge))
    assert within.returncode == 0, within.stderr
    past = run_capped(program, tmp_path / "past", *make(edge + 1))
    assert past.returncode == 2 and named in past.stderr and len(past.stderr) < 1000, past.stderr[:1000]


@pytest.mark.parametrize(
    "line", [f"{BOOK} endless.epd", f"{BOOK} endless.pgn", "show endless.toml", "show endless.ini:g"]
)
def test_an_endless_line_is_refused_at_once(program, tmp_path, line):
    (tmp_path / line.split()[-1].removesuffix(":g")).symlink_to("/dev/zero")
    done = run_capped(program, tmp_path, {}, line)
    assert done.returncode == 2 and "1 MB" in done.stderr, done.stderr


@pytest.mark.parametrize("name", ["large.epd", "large.pgn"])
def test_a_large_book_streams(program, tmp_path, name):
    entry = f'{START}; c0 "{"x" * 4000}";\n' if name.endswith("epd") else f"1. e4 {{{'x' * 4000}}} e5 *\n\n"
    (tmp_path / name).write_text(entry * 20_000)
    command = f"selfplay chess --games 2 --nodes 10 --threads 1 --out {tmp_path}/run --book"
    result, megabytes, _ = program.measure(command, tmp_path / name)
    assert result["games"] == 2 and megabytes < 40


def test_a_full_hand_does_not_overflow_a_move_list(program):
    fen = "4k5/10/10/10/10/10/10/10/10/4K5[QCARBNP] w - - 0 1"
    assert len(program.run("show crazyhouse1010 --fen", fen)["legal_moves"]) == 6 * 98 + 80 + 5
    assert program.run("analyse crazyhouse1010 --nodes 20k --fen", fen)["lines"][0]["score"] > 0
