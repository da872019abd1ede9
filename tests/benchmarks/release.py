"""Release 0.1.0, taken from the history and imported under another name, to be timed beside today's."""

import subprocess
import sys
import tarfile
from importlib import import_module
from io import BytesIO
from pathlib import Path

COMMIT = "95265b3"
ROOT = Path(__file__).parents[2]


def core_of_release():
    folder = ROOT / "build" / "releases"
    if not (package := folder / "footfall_0_1_0").exists():
        archive = subprocess.run(
            ["git", "archive", COMMIT, "core", "events"], cwd=ROOT, check=True, capture_output=True
        )
        with tarfile.open(fileobj=BytesIO(archive.stdout)) as files:
            files.extractall(package, filter="data")
    sys.path.append(str(folder))
    return import_module("footfall_0_1_0.core")
