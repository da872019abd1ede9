import sys

import pytest


@pytest.mark.parametrize(
    ("extra", "module", "call"),
    [
        ("server", "uvicorn", "serve"),
        ("dask", "distributed", "audit ford.jsonl --scheduler nowhere"),
        ("tiled", "footfall.adapters.maps.tiled", "map cave.tmx"),
    ],
)
def test_a_missing_extra_is_told_with_the_way_to_get_it(cli, log, folder, monkeypatch, extra, module, call):
    (folder / "cave.tmx").write_text("<map/>")
    monkeypatch.setitem(sys.modules, module, None)
    result = cli(*call.split(), code=2 if extra == "dask" else 1)
    assert f"pip install 'footfall[{extra}]'" in result.stderr
