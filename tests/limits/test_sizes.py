"""Maps and files past a limit are refused before they can fill memory."""

import subprocess
import sys

import pytest
from games import creature, scenario

from footfall.adapters.maps import read_map
from footfall.adapters.scenarios import read_scenario
from footfall.core import BadInput, Map
from footfall.events import limits

SIDE = limits.MAP_SIDE


@pytest.mark.parametrize(
    ("walls", "limit"),
    [
        ([((1, 1), (1, 2)) * (limits.WALL_POINTS // 2 + 1)], limits.WALL_POINTS),
        ([((0, 1), (SIDE, 1))] * (limits.WALL_LENGTH // SIDE + 1), limits.WALL_LENGTH),
    ],
    ids=["points", "length"],
)
def test_thin_walls_are_limited(walls, limit):
    with pytest.raises(BadInput, match=f"map.walls: .* {limit:,}"):
        scenario(creature("ada", 0, 0), map=Map(size=(SIDE, 2), walls=walls))


@pytest.mark.parametrize(
    ("read", "name", "limit"),
    [(read_scenario, "big.toml", limits.SCENARIO_BYTES), (read_map, "big.dd2vtt", limits.FILE_BYTES)],
    ids=["scenario", "map"],
)
def test_a_file_past_its_limit_is_not_read(tmp_path, read, name, limit):
    with (tmp_path / name).open("wb") as file:
        file.truncate(limit + 1)
    with pytest.raises(BadInput, match=f"{name}: This file is larger than {limit >> 20} MB"):
        read(tmp_path / name)


CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
from footfall.adapters.cli import main
main()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a cap on memory.")
@pytest.mark.parametrize(
    ("square", "told"),
    [(",", '"version":1'), ("^", f"more than {limits.TRAPS:,} traps")],
    ids=["mud", "traps"],
)
def test_the_largest_map_is_played_or_refused_within_a_gigabyte(tmp_path, square, told):
    rows = f"{square * SIDE}\n" * SIDE
    path = tmp_path / "vast.toml"
    path.write_text(f'creatures = [{{ id = "ada", at = [0, 0] }}]\nmap.rows = """\n{rows}"""')
    command = [sys.executable, "-c", CAPPED, "pipe", path]
    done = subprocess.run(command, input='{"do": "end_turn", "who": "ada"}', capture_output=True, text=True)
    assert told in done.stdout + done.stderr
