"""Runs the pawnbroker command for the other scripts."""

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


def add_binary_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--binary", type=Path, default=ROOT / "target/release/pawnbroker", help="the program to run")


def run(binary: Path, *arguments: object, quiet: bool = False) -> Any:
    """The JSON that a command prints. Its progress goes to our stderr unless `quiet` is set."""
    command = [str(binary), "--json", *map(str, arguments)]
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE if quiet else None, text=True, check=False
    )
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(command)} failed with status {done.returncode}\n{done.stderr or ''}")
    return json.loads(done.stdout)


def margin(estimate: dict[str, float]) -> float:
    return (estimate["high"] - estimate["low"]) / 2
