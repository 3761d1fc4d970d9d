"""What the manual shows works: each page's commands and snippets run in its order, on tiny budgets."""

import functools
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import duckdb
import pawnbroker._watching
import pytest
from conftest import ROOT

PAGES = ["README.md", "CHANGELOG.md", *sorted(str(page.relative_to(ROOT)) for page in ROOT.glob("docs/**/*.md"))]
CODE = re.compile(r"^ *```(?P<language>\w*)\n(?P<block>.*?)^ *```$|`(?P<span>[^`]+)`", re.MULTILINE | re.DOTALL)
SAVE_AS = re.compile(r"Save\s+it\s+as\s+`([^`]+)`:\s*\Z")
# A form to fill in, such as `show GAME [--fen F]`. A word of capitals after a comma or `=` is Betza notation.
PLACEHOLDER = re.compile(r"…|\[|\\\||\s(GAME|DIR|FILE|PATH|SHELL|COMMAND|NAME|ARMY)\b|--(nodes|games|up-to) N\b")

MEASURING = ("values", "trade", "claims", "balance", "compare")
LADDERS = ("values", "trade", "claims")
SMALL = {"--games": "2", "--nodes": "20", "--up-to": "32", "--sweep": "10,20", "--time": "1s", "--movetime": "1ms"}
SMALL |= {"--positions": "2", "--keep": "1"}
# `tune` refuses fewer than 20.
GAMES_TO_TUNE_ON = "24"

# The program only reads the arguments of these commands, for the reason given.
ONLY_PARSED = {
    r"^pawnbroker-cluster": "it needs Dask's workers, which test_cluster.py has",
    r"--shard \S*\$": "Slurm fills in its shard",
    r"--engine stockfish": "it needs an engine that CI does not have",
    r" --tc ": "on a clock short enough for a test, a busy machine loses on time",
    r"^pawnbroker tune-general": "it needs hours of games, and writes into the source",
    r"^pawnbroker bench .*--(save|baseline|writer|scaling)": "it times the machine for many seconds",
    r"^pawnbroker endgame \S+( --piece \S+)*$": "it solves every pair of pieces",
}
# So it does on these pages, whose many commands are those of the other pages over again, with other games.
TABLES_OF_RESULTS = "docs/results/"
# These snippets are only compiled.
ONLY_COMPILED = {
    "SLURMCluster": "it needs Slurm",
    "tcp://head": "it needs the reader's own scheduler",
}
# Lines of shell for other programs, which the manual's reader has and this test need not try.
OTHER_PROGRAMS = ("cargo", "pip", "maturin", "apt-get", "mkdir", "xboard", "python", ".ci/run")
# What a page takes its reader to have already, with the command that makes it.
GIVEN = {
    "runs/chess1010-1": "values chess1010 --out runs/chess1010-1",
    "runs/chess-1": "values chess --out runs/chess-1",
    "grand.epd": "selfplay grand --games 2 --out book && export book --format epd --out grand.epd",
}


def shrunk(arguments):
    """A command's arguments with its budgets cut small. Each value may follow its flag, or be joined to it."""
    command, *rest = arguments
    flags = {argument.partition("=")[0] for argument in rest}
    small = []
    for before, argument in zip(arguments, rest, strict=False):
        flag, _, value = argument.partition("=")
        if before in SMALL and argument != "auto":
            argument = SMALL[before]
        elif flag in SMALL and value not in ("", "auto"):
            argument = f"{flag}={SMALL[flag]}"
        small.append(re.sub(r",nodes=\w+", ",nodes=20", re.sub(r",movetime=\w+", ",movetime=1ms", argument)))

    wanted = set()
    # A run that goes on without its game's name keeps its own budget.
    names_game = bool(rest) and rest[0] != "--out"
    if command in MEASURING and "--from" not in flags:
        wanted.add("--games")
        is_ladder = "auto" in rest or "--nodes=auto" in rest or command in LADDERS and "--nodes" not in flags
        if names_game and "--sweep" not in flags:
            wanted.add("--up-to" if is_ladder else "--nodes")
    elif command in ("selfplay", "match", "train", "bench") and "--movetime" not in flags:
        wanted.add("--nodes")
    if command in ("arrays", "armies"):
        wanted |= {"--keep", "--nodes"}
    wanted_flags = [f"{flag}={SMALL[flag]}" for flag in sorted(wanted - flags)]
    return [command, *wanted_flags, *([] if "--threads" in flags else ["--threads=1"]), *small]


def with_braces_expanded(word):
    parts = re.fullmatch(r"(.*)\{(.*,.*)\}(.*)", word)
    return [parts[1] + choice + parts[3] for choice in parts[2].split(",")] if parts else [word]


@functools.cache
def help_of(path, *command):
    return subprocess.run([path, *command, "--help"], capture_output=True, text=True, check=True).stdout


class Reader:
    """Follows one page in the current folder."""

    def __init__(self, program, text, only_parses=False):
        self.path = program.path
        self.text = text
        self.only_parses = only_parses
        self.commands = re.findall(r"^  ([a-z][a-z-]+) ", help_of(self.path), re.MULTILINE)
        self.names = {}

    def run(self, arguments):
        done = subprocess.run([self.path, *arguments], input="", capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, f"pawnbroker {shlex.join(arguments)}\n{done.stderr}"

    def serve(self, arguments):
        command = [self.path, "--json", *arguments, *([] if "--no-open" in arguments else ["--no-open"])]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert any("http://127.0.0.1:" in line for line in server.stdout), shlex.join(command)
            finally:
                server.kill()

    def provide(self):
        code = "\n".join(each[0] for each in CODE.finditer(self.text))
        for name, recipe in GIVEN.items():
            if name in code and f"--out {name}" not in code:
                for line in recipe.split(" && "):
                    self.run(shrunk(line.split()))

    def command(self, line):
        words = [each for word in shlex.split(line, comments=True) for each in with_braces_expanded(word)]
        # The driver's own options come before the command.
        while words[0] == "pawnbroker-cluster" and words[1].startswith("--"):
            del words[1:3]
        if self.only_parses or any(re.search(pattern, line.partition(" #")[0].strip()) for pattern in ONLY_PARSED):
            # The arguments are read from the left, so a bad one is refused before help is given.
            self.run([*(re.sub(r"\$\w+", "0", word) for word in words[1:]), "--help"])
        elif "--browser" in words:
            self.serve(words[1:])
        else:
            arguments = shrunk(words[1:])
            if self.is_tuned_on(words) and "--games" in arguments:
                arguments[arguments.index("--games") + 1] = GAMES_TO_TUNE_ON
            self.run(arguments)

    def is_tuned_on(self, words):
        return "--out" in words and re.search(rf"tune .*--from {re.escape(words[words.index('--out') + 1])}", self.text)

    def sh(self, block):
        for line in block.replace("\\\n", " ").splitlines():
            line = re.sub(r"^(time|exec|[A-Z_]+=\S+) ", "", line.strip())
            line = line.replace("cargo run --release -- ", "pawnbroker ")
            if line.startswith("pawnbroker"):
                self.command(line)
            elif line and not line.startswith(("#", "./first-release")):
                assert line.split()[0] in OTHER_PROGRAMS, f"this test does not know `{line}`"
            for script in re.findall(r"^python (\S+\.py)", line):
                assert (ROOT / script).exists(), line

    def span(self, code, is_in_a_table):
        """A whole command in a table is run. Of any other mention, the command and its flags must exist."""
        words = code.removeprefix("pawnbroker ").split()
        if len(words) < 2 or words[0] not in self.commands:
            return
        is_whole = not words[1].startswith("--") or len(words) > 2 and words[1] == "--from"
        if is_in_a_table and is_whole and not PLACEHOLDER.search(code):
            self.command("pawnbroker " + code.removeprefix("pawnbroker "))
        for flag in re.findall(r"--[a-z][a-z-]*", code):
            assert re.search(rf"{flag}(?![a-z-])", help_of(self.path, words[0])), code

    def python(self, block):
        code = compile(block, "<snippet>", "exec")
        if not any(mark in block for mark in ONLY_COMPILED):
            exec(code, self.names)

    def sql(self, block):
        assert duckdb.sql(block).fetchall()

    def follow(self):
        self.provide()
        for code in CODE.finditer(self.text):
            before = self.text[: code.start()]
            if code["span"]:
                self.span(code["span"], before.rpartition("\n")[2].startswith("|"))
            elif code["language"] in ("sh", "python", "sql"):
                getattr(self, code["language"])(code["block"])
            elif name := SAVE_AS.search(before):
                Path(name[1]).write_text(code["block"])


@pytest.fixture(autouse=True)
def in_a_fresh_folder_with_small_budgets(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    # Debian keeps Fairy-Stockfish there.
    monkeypatch.setenv("PATH", "/usr/games", prepend=os.pathsep)
    task = pawnbroker._watching.Task
    monkeypatch.setattr(pawnbroker._watching, "Task", lambda arguments, *rest: task(shrunk(arguments), *rest))


@pytest.mark.parametrize("page", PAGES)
def test_a_page_can_be_followed(program, page):
    Reader(program, (ROOT / page).read_text(encoding="utf-8"), page.startswith(TABLES_OF_RESULTS)).follow()


@pytest.mark.parametrize(
    "text",
    [
        "```sh\npawnbroker values chess --gmaes 5\n```",
        "```sh\npawnbroker-cluster --scheduler tcp://head:8786 values chess --games many\n```",
        "| `trade chess Q Z` |",
        "Give it `show GAME [--fne F]`.",
        "```python\nimport pawnbroker as pb\nassert pb.values('chess', games='1M').games > 2\n```",
    ],
)
def test_a_fault_in_a_page_is_found(program, text):
    with pytest.raises(AssertionError):
        Reader(program, text).follow()
