import subprocess
import sys

import pytest
from stores.logs import played

from footfall.adapters.stores import open_store, shown
from footfall.core import StoreError


@pytest.mark.parametrize(
    ("name", "start"), [("a.jsonl", b"{"), ("A.JSONL", b"{"), ("a.db", b"SQLite"), ("a.sqlite", b"SQLite")]
)
def test_the_suffix_chooses_the_store_and_a_change_of_folder_does_not_move_it(
    tmp_path, monkeypatch, name, start
):
    monkeypatch.chdir(tmp_path)
    with open_store(name) as store:
        monkeypatch.chdir(tmp_path.parent)
        played(store, 1)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_another_suffix_is_refused_with_the_valid_ones(tmp_path):
    with pytest.raises(StoreError, match=r"ford\.toml.*\.jsonl.*\.db"):
        open_store(tmp_path / "ford.toml")


@pytest.mark.parametrize("name", ["a.jsonl", "a.db"])
def test_a_missing_folder_or_a_folder_in_the_way_is_a_clear_error(tmp_path, name):
    (tmp_path / name).mkdir()
    for path in tmp_path / "missing" / name, tmp_path / name:
        with pytest.raises(StoreError, match=name), open_store(path) as store:
            played(store, 0)


def test_back_ends_are_imported_on_demand():
    code = "import sys, footfall.adapters.stores; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"psycopg", "sqlite3", "filelock"} & set(modules)


@pytest.mark.parametrize(
    ("location", "safe"),
    [
        ("C:/games/a@b.db", "C:/games/a@b.db"),
        ("postgresql://ann:hush@db:5432/games", "postgresql://db:5432/games"),
        ("postgresql://db/games?password=hush", "postgresql://db/games"),
    ],
)
def test_a_location_is_shown_without_its_password(location, safe):
    assert shown(location) == safe
