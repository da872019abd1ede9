"""The three folders install under one name, so a wheel can lose a file that the checkout has."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGES = "adapters", "core", "events"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    for package in PACKAGES:
        shutil.copytree(ROOT / package, source / package, ignore=shutil.ignore_patterns("__pycache__"))
    for file in "pyproject.toml", "README.md":
        shutil.copy(ROOT / file, source)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation"],
        cwd=source,
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as archive:
        archive.extractall(unpacked := tmp_path_factory.mktemp("installed"))
    return source, unpacked


def files(folder):
    return {
        path.relative_to(folder)
        for package in PACKAGES
        for path in (folder / package).rglob("*")
        if path.is_file()
    }


def test_the_wheel_has_every_module_and_data_file(wheel):
    source, unpacked = wheel
    assert files(unpacked / "footfall") == files(source)


def test_the_demo_runs_from_the_wheel(wheel, tmp_path):
    _, unpacked = wheel
    # Without `site`, the editable install of the checkout is out of the picture.
    path = os.pathsep.join([str(unpacked), *(entry for entry in sys.path if "site-packages" in entry)])
    program = "import footfall.adapters.cli as cli; print(cli.__file__); cli.main(['demo'])"
    command = [sys.executable, "-B", "-S", "-X", "utf8", "-c", program]
    shown = subprocess.check_output(
        command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": path}, encoding="utf-8"
    )
    assert shown.startswith(str(unpacked))
    assert "Counterattack" in shown
