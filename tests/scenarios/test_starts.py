import pytest

from footfall.adapters.scenarios import scenario_from
from footfall.core import BadInput


def places(starts, *creatures):
    scenario = scenario_from({"map": {"rows": ["....#", "....."], "starts": starts}, "creatures": creatures})
    return [creature.at for creature in scenario.creatures]


def test_a_named_place_gives_its_first_square_with_room():
    gate = {"North Gate": [[0, 0], [4, 0], [3, 0], [1, 0]]}
    big = {"id": "a", "at": "north_gate", "size": 2}
    assert places(gate, big, {"id": "b", "at": [0, 0]}) == [(1, 0), (0, 0)]


def test_without_at_it_takes_the_place_for_its_id_then_its_side_then_any():
    starts = {"Ilsa start": [[0, 0]], "horde spawn": [[1, 0]], "spare": [[2, 0]]}
    creatures = {"id": "bo"}, {"id": "orc", "side": "horde"}, {"id": "ilsa"}
    assert places(starts, *creatures) == [(2, 0), (1, 0), (0, 0)]


def test_the_party_and_its_foes_do_not_swap_places():
    starts = {"enemy spawn": [[0, 0]], "player start": [[1, 0]]}
    assert places(starts, {"id": "ilsa"}, {"id": "orc", "side": "horde"}) == [(1, 0), (0, 0)]


@pytest.mark.parametrize(
    ("starts", "creature", "cause"),
    [
        ({}, {}, "no starting places"),
        ({"gate": [[0, 0]]}, {"at": "gait"}, "There is no starting place 'gait'.*gate"),
        ({"gate": [[4, 0]]}, {}, "No starting place has room"),
    ],
)
def test_a_creature_without_a_place_is_named(starts, creature, cause):
    with pytest.raises(BadInput, match=rf"creatures\[0\] \(a\): .*{cause}"):
        places(starts, {"id": "a", **creature})
