"""One hook in one book changes moves, previews, reach and routes alike."""

import pytest
from games import creature, foe, grid, moving, play, refused, where

from footfall.core import Act, Encounter, EndTurn, MemoryStore, Move, Refused, Unbound

ADA, BO = creature("ada", 0, 0), creature("bo", 2, 0)


class Jostling(Unbound):
    def step_price(self, entry):
        return 2 * entry.price


class Slippery(Unbound):
    def may_pass(self, mover, other):
        return other.sheet.side == "foes"


class Huddling(Unbound):
    def may_share(self, mover, others):
        return len(others) == 1


@pytest.mark.parametrize("how", [{}, {"safe": True}, {"switching": True}])
@pytest.mark.parametrize("diagonal", ["alternating", "exact"])
def test_an_allys_square_costs_double_to_all_four_askers(how, diagonal):
    game = moving(ADA, BO, map=grid("........"), rules=Jostling(), diagonal=diagonal)
    route = game.route("ada", (4, 0), **how)
    assert (
        route.cost == game.reachable("ada", **how)[4, 0, 0] == game.preview(Move("ada", route.path)).cost == 5
    )
    assert (6, 0, 0) not in game.reachable("ada", **how)
    game.submit(Move("ada", to=(4, 0), **how))
    assert game.state.left == 1


def test_a_route_goes_round_an_ally_where_that_is_cheaper():
    game = moving(
        creature("ada", 0, 0, walk=9),
        BO,
        creature("cy", 3, 0),
        map=grid("......", "......"),
        rules=Jostling(),
    )
    assert (route := game.route("ada", (5, 0))).cost == 6 and (2, 0, 0) not in route.path


def test_the_book_says_who_may_be_passed():
    game = moving(
        creature("ada", 2, 0), creature("bo", 1, 0), foe("orc", 3, 0), map=grid("....."), rules=Slippery()
    )
    assert dict(game.reachable("ada")) == {(4, 0, 0): 2}
    refused(game, Move("ada", [(1, 0), (0, 0)]), "enemy_in_the_way")


def test_the_book_says_who_may_share_a_square():
    game = moving(ADA, creature("cy", 1, 0), BO, map=grid("..."), rules=Huddling())
    assert game.reachable("ada")[2, 0, 0] == game.route("ada", (2, 0)).cost == 2
    play(game, Move("ada", to=(2, 0)), EndTurn("ada"), Act("cy", "walk"))
    assert where(game, "ada") == where(game, "bo") and (2, 0, 0) not in game.reachable("cy")
    with pytest.raises(Refused, match="is at"):
        game.route("cy", (2, 0))


def test_a_fraction_from_a_hook_is_rounded_down_and_the_game_still_loads():
    class Halves(Unbound):
        name = "halves"

        def speeds(self, sheet, stats):
            return {mode: speed / 2 for mode, speed in sheet.speeds.items()}

        def pools(self, sheet, stats):
            return {"luck": 2.5}

        def step_price(self, entry):
            return 2.25 * entry.price

    store = MemoryStore()
    game = moving(creature("ada", 0, 0, walk=9), creature("pal", 1, 0), rules=Halves(), store=store)
    game.submit(Move("ada", [(1, 0), (2, 0)]))
    ada = Encounter.load(store, rulebooks=[Halves]).state.creatures["ada"]
    assert (ada.left, ada.pools["luck"]) == (1, 2)
