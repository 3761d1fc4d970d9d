import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


class Program:
    path = str(Path(os.environ.get("PAWNBROKER", ROOT / "target/release/pawnbroker")).resolve())

    def command(self, line, *more):
        return [self.path, "--json", *line.split(), *map(str, more)]

    def run(self, line, *more):
        done = subprocess.run(self.command(line, *more), capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def measure(self, line, *more):
        """The result, the peak memory in MB and the CPU time in seconds."""
        # GNU time starts the program from a small process, so that none of Python's memory is counted.
        command = ["/usr/bin/time", "-f", "%M %U %S", *self.command(line, *more)]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        kilobytes, user, system = map(float, done.stderr.splitlines()[-1].split())
        return json.loads(done.stdout), kilobytes / 1024, user + system


@pytest.fixture(scope="session")
def program():
    return Program()
