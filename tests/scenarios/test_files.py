import re
import subprocess
import sys

import pytest
from maps.charts import SAMPLES

from footfall.adapters.scenarios import installed_rulebooks, read_rules, read_scenario, scenario_from
from footfall.core import Act, BadInput

KEEP, HOUSE = (SAMPLES / "keep.toml").read_text(), (SAMPLES / "house.toml").read_text()
ROWS = re.search(r"rows = \[.*?\]", KEEP, re.DOTALL)[0]


@pytest.fixture
def read(tmp_path):
    def read(text, name="keep.toml", house=HOUSE, encoding="utf-8"):
        (tmp_path / "house.toml").write_bytes(house.encode())
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_scenario(tmp_path / name)

    return read


def test_every_key_arrives(read):
    keep = read(KEEP)
    assert (keep.title, keep.seed, keep.script) == ("The keep", "7", (Act("ilsa", "walk"),))
    assert (keep.book.rules.switch, keep.book.rules.diagonal) == ("example", "one")
    assert keep.book.rules.actions["sprint"].speeds == 3
    assert (keep.map.ceiling, keep.map.doors[0].id, keep.map.traps[0].damage) == (12, "gate", "1d6")
    assert [creature.at for creature in keep.creatures] == [(0, 0), (7, 0)]


def test_json_has_the_same_keys(read):
    assert read_scenario(SAMPLES / "keep.json").setup == read(KEEP).setup


SAVED = {
    "byte order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines and indents": lambda text: text.replace("\n", " \n\n\t"),
    "keys in capitals": lambda text: re.sub(r"(?m)^(\w+ =|\[.*\]$)", lambda key: key[0].upper(), text),
    "keywords in capitals": lambda text: re.sub('"(act|one|example|unbound)"', lambda w: w[0].upper(), text),
    "fractions": lambda text: re.sub(r"(?<=[ \[])(\d+)(?=[,\] \n])", r"\1.0", text),
    "spaces in rows": lambda text: text.replace('"..m....."', '"  ..m.....\t", ""'),
    "one string": lambda text: text.replace(ROWS, 'rows = """\n  ..,,..#. \r\n\n  .~~.^.2.\n..m.....\n  """'),
    "backslashes": lambda text: text.replace('"house.toml"', r"'.\house.toml'"),
}


@pytest.mark.parametrize("form", SAVED)
def test_it_is_the_same_however_it_was_saved(read, form):
    saved, clean = read(SAVED[form](KEEP), house=SAVED[form](HOUSE)), read(KEEP)
    assert SAVED[form](KEEP) != KEEP
    assert (saved.setup, saved.seed, saved.script) == (clean.setup, clean.seed, clean.script)


def test_names_may_be_in_any_script(read):
    keep = read(KEEP.replace("ilsa", "Ильза 🧝").replace("yard =", '"中庭" =').replace('"yard"', '"中庭"'))
    assert [(creature.id, creature.at) for creature in keep.creatures] == [
        ("Ильза 🧝", (0, 0)),
        ("orc", (7, 0)),
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("title", "titel", "There is no key 'titel'. Did you mean 'title'"),
        ("title =", "title", "not valid TOML.*line 1"),
        ('"house.toml"', '"unbond"', "rules: .*Did you mean 'unbound'"),
        ('"house.toml"', '"gone.toml"', "rules: .*gone.toml"),
        ("switch", "swich", "options: .*Did you mean 'switch'"),
        ("..m.....", "..m....", r"map.rows\[2\]: This row has 7"),
        ("..m.....", "..m. ...", r"map.rows\[2\], column 4"),
        ("ceiling = 12", "size = [3, 3]", "map: Give one of rows, size and file"),
        ("ceiling = 12", 'open_portals = "doors"', "only to a Universal VTT file"),
        (ROWS, 'file = "a.pdf"', "map.file: .*a.pdf: There is no kind of map file"),
        ("walk = 6,", "walk = 6.5,", r"creatures\[0\].speeds"),
        ("min_body", "minbody", r"creatures\[0\] \(ilsa\).*Did you mean 'min_body'"),
        ("at = [0, 0]", "at = [6, 0]", r"creatures\[0\] \(ilsa\): .*solid"),
        ('"act"', '"actt"', r"script\[0\]: .*Did you mean 'act'"),
        ("seed = 7", "seed = " + "[" * 100_000, "nested"),
        ("seed = 7", "a." * 100_000 + "a = 1", "nested"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_names_the_file_the_place_and_the_cause(read, old, new, message):
    with pytest.raises(BadInput, match=f"keep.toml: .*{message}"):
        read(KEEP.replace(old, new))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"map": }', "line 2 column 8"),
        ("[]", "JSON object"),
        ("", "is empty"),
        ('{"title": "a", "title": "b"}', "'title' is given twice"),
        ("[" * 100_000, "nested"),
        ('{"title": "\\ud800", "map": {"size": [1, 1]}, "creatures": [{"id": "a", "at": [0, 0]}]}', "UTF-8"),
    ],
    ids=range(6),
)
def test_bad_json_is_named(read, text, message):
    with pytest.raises(BadInput, match=f"a.json: .*{message}"):
        read(text, "a.json")


def test_another_encoding_is_named(read):
    with pytest.raises(BadInput, match="not UTF-8"):
        read(KEEP, encoding="utf-16")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('extends = "unbound"', "", "Say which book"),
        ('"unbound"', '"os.system"', "extends: There is no rulebook"),
        ("speeds", "sped", "actions.sprint: .*Did you mean 'speeds'"),
    ],
)
def test_a_mistake_in_house_rules_names_their_file(read, old, new, message):
    with pytest.raises(BadInput, match=f"house.toml: {message}"):
        read(KEEP, house=HOUSE.replace(old, new))


def test_an_installed_rulebook_is_found_by_name(tmp_path, monkeypatch):
    (tmp_path / "hopscotch.py").write_text(
        "from footfall.core.rulebooks.unbound import Unbound\n"
        "class Hopscotch(Unbound):\n    name = 'hopscotch'"
    )
    (info := tmp_path / "hopscotch-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: hopscotch\nVersion: 1")
    (info / "entry_points.txt").write_text("[footfall.rulebooks]\nhopscotch = hopscotch:Hopscotch")
    monkeypatch.syspath_prepend(tmp_path)
    installed_rulebooks.cache_clear()
    try:
        assert read_rules("Hopscotch").name == "hopscotch"
    finally:
        installed_rulebooks.cache_clear()


@pytest.mark.parametrize(
    "keys", [{"map": {"file": str(SAMPLES / "yard.map")}}, {"rules": str(SAMPLES / "house.toml")}]
)
def test_plain_data_can_name_no_file(keys):
    data = {"map": {"size": [2, 2]}, "creatures": [{"id": "a", "at": [0, 0]}]}
    assert scenario_from(data).map.size == (2, 2)
    with pytest.raises(BadInput, match=f"^{next(iter(keys))}"):
        scenario_from(data | keys)


def test_a_typed_map_imports_no_map_reader():
    program = (
        "import sys; from footfall.adapters.scenarios import read_scenario; read_scenario(sys.argv[1]);"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output(
        [sys.executable, "-c", program, SAMPLES / "keep.toml"], text=True
    ).split()
    assert not {"footfall.adapters.maps.tiled", "footfall.adapters.maps.uvtt"} & set(loaded)
