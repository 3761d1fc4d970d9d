"""Check the engine's signatures and instruction counts against benches/instructions.json.

Callgrind counts the same on a busy machine as on an idle one, so this suits CI. Counts depend on the compiler and
the instruction set: where those differ from the baseline's, only the signatures are checked.
"""

import argparse
import json
import platform
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from pawnbroker_cli import ROOT, add_binary_option, run

FORMAT = 1
TOLERANCE = 0.03

# One of each at every width of bit set.
WORKLOADS = [
    "perft chess 5",
    "perft grand 4 --no-bulk",
    "perft napoleonic 4",
    "bench crazyhouse --nodes 10k",
    "bench grand --nodes 10k",
    "bench napoleonic --nodes 10k",
    "selfplay grand --games 4 --nodes 300 --seed 1 --threads 1 --out run",
]
SIGNED_GAMES = ["chess", "crazyhouse", "capablanca", "grand", "chess1010", "napoleonic", "napoleonic-grande"]


def instructions(binary: Path, workload: str) -> int | None:
    """None if this Valgrind is too old for an instruction of the workload."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["valgrind", "--tool=callgrind", str(binary.resolve()), *workload.split()]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if "Unrecognised instruction" in done.stderr:
        return None
    total = re.search(r"Collected : (\d+)", done.stderr)
    if done.returncode != 0 or not total:
        raise SystemExit(f"{workload} failed under valgrind:\n{done.stderr}")
    return int(total[1])


def toolchain() -> str:
    compiler = subprocess.run(["rustc", "--version"], capture_output=True, text=True, check=True).stdout.split()[1]
    return f"rustc {compiler} on {platform.machine()}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_binary_option(parser)
    parser.add_argument("--baseline", type=Path, default=ROOT / "benches/instructions.json")
    parser.add_argument("--save", action="store_true", help="write the baseline in place of checking it")
    options = parser.parse_args()

    signatures = {game: run(options.binary, "bench", game, "--nodes", "20k")["signature"] for game in SIGNED_GAMES}
    if options.save:
        counts = {workload: instructions(options.binary, workload) for workload in WORKLOADS}
        if None in counts.values():
            raise SystemExit("this Valgrind cannot run every workload; use a newer one, such as 3.27")
        document = {"format": FORMAT, "toolchain": toolchain(), "signatures": signatures, "instructions": counts}
        options.baseline.write_text(json.dumps(document, indent=2) + "\n")
        return
    saved = json.loads(options.baseline.read_text())
    if saved["format"] != FORMAT:
        raise SystemExit(f"{options.baseline} has format {saved['format']}, and this script reads format {FORMAT}")
    faults = [f"{game} plays differently" for game, known in saved["signatures"].items() if signatures[game] != known]
    if saved["toolchain"] == toolchain():
        for workload, known in saved["instructions"].items():
            count = instructions(options.binary, workload)
            if count is None:
                print(f"skipped  {workload}, which needs a newer Valgrind", flush=True)
                continue
            change = count / known - 1
            print(f"{change:+7.2%}  {workload}", flush=True)
            # A gain that is not saved would hide a later loss of the same size.
            faults += [f"{workload}: {change:+.1%} instructions"] if abs(change) > TOLERANCE else []
    else:
        print(f"skipped the instruction counts: they are for {saved['toolchain']}, not {toolchain()}")
    sys.exit("\n".join([*faults, "If that is meant, run this script with --save."]) if faults else 0)


if __name__ == "__main__":
    main()
