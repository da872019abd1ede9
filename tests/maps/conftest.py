import json

import pytest

from footfall.adapters.scenarios import read_scenario_map


@pytest.fixture
def chart(tmp_path):
    """Saves a map file and reads it through a scenario with the given `[map]` keys."""

    def read(name, content, **keys):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        (tmp_path / "scenario.json").write_text(json.dumps({"map": {"file": name, **keys}}))
        return read_scenario_map(tmp_path / "scenario.json")

    return read
