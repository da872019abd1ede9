"""What bots need: a seat's fork, pickles, and a key for a position."""

import gc
import pickle
from types import FunctionType, ModuleType

import pytest
from games import creature, foe, grid, moving, picture, play, refusal, refused, start, where

from footfall.core import (
    Act,
    Amend,
    Damage,
    Door,
    Effect,
    EndEffect,
    EndTurn,
    Explore,
    Map,
    MemoryStore,
    Move,
    Note,
    Paint,
    Put,
    Redo,
    Scene,
    SetData,
    SetDoor,
    StoreError,
    Trap,
    Undo,
)
from footfall.events.chain import SEGMENT

ADA, ORC = creature("ada", 0, 0, controller="ann"), foe("orc", 5, 5, controller="bo")
COPIES = [lambda game: pickle.loads(pickle.dumps(game)), lambda game: game.seat("ann").fork()]


def with_secrets(lurker, at, seed):
    map = Map(size=(9, 9), traps=(Trap(at, kind="snare", hidden=True), Trap((8, 8), "2d1000")))
    game = start(ADA, foe(lurker, *at, hidden=True), ORC, map=map, seed=seed)
    play(game, Note(f"beware of {lurker}", secret=True), SetData({"plot": lurker}), Act("ada", "walk"))
    return game


def texts_within(root):
    """Every string and run of bytes that can be reached from an object."""
    seen, waiting = {}, [root]
    while waiting:
        found = waiting.pop()
        if id(found) not in seen and not isinstance(found, type | ModuleType | FunctionType):
            seen[id(found)] = found
            waiting += gc.get_referents(found)
            waiting += [getattr(found, name) for name in getattr(found, "__struct_fields__", ())]
    return repr([found for found in seen.values() if isinstance(found, str | bytes)])


def test_a_seats_fork_is_its_view_and_holds_no_secret():
    game = with_secrets("wraith", (2, 0), "the-seed")
    fork = game.seat("ann").fork("dice")
    assert (fork.version, picture(fork)) == (game.version, picture(game.seat("ann")))
    secrets = "wraith", "snare", "the-seed", game.hash
    assert all(secret in texts_within(game) for secret in secrets)
    assert not [secret for secret in secrets if secret in texts_within(fork)]
    other = with_secrets("ghoul", (0, 3), "another").seat("ann").fork("dice")
    assert pickle.dumps(fork) == pickle.dumps(other)


def test_a_bot_plays_every_side_in_it_and_meets_nothing_hidden():
    game = with_secrets("wraith", (2, 0), "seed")
    fork = game.seat("ann").fork()
    play(
        fork,
        Move("ada", [(1, 0), (2, 0), (3, 0)]),
        EndTurn("ada"),
        Act("orc", "walk"),
        Move("orc", to=(8, 8)),
    )
    assert where(fork, "ada") == (3, 0, 0) and fork.state.creatures["orc"].damage
    assert where(game, "ada") == (0, 0, 0)


def test_it_passes_over_the_turn_of_a_hidden_creature():
    game = with_secrets("wraith", (2, 0), "seed")
    play(game, EndTurn("ada"), Act("wraith", "walk"))
    fork = game.seat("ann").fork()
    assert (fork.state.turn, fork.state.phase, fork.state.round) == ("orc", "ready", 1)
    with refusal("invalid"):
        start(foe("wraith", 0, 0, hidden=True)).spectator().fork()


def test_it_keeps_the_board_as_play_has_left_it():
    map = grid("..^", "...", walls=(((1, 0), (1, 1)),), doors=(Door("gate", ((1, 1), (1, 2))),))
    game = moving(ADA, map=map)
    play(game, SetDoor("gate", True), Paint((1, 1), ","))
    fork = game.seat("ann").fork()
    assert (picture(fork), fork.state.key) == (picture(game), game.state.key)
    assert dict(fork.reachable("ada")) == dict(game.reachable("ada"))


def test_a_pickle_plays_on_as_its_game_would_and_does_not_grow_with_the_log():
    game = with_secrets("wraith", (2, 0), "seed")
    small = len(pickle.dumps(game))
    play(game, *[Put("orc", (7, 8))] * 300, EndTurn("ada"), EndTurn("wraith"), Act("orc", "walk"))
    twin = pickle.loads(pickled := pickle.dumps(game))
    assert len(pickled) < small + 100
    assert (twin.id, twin.version, twin.hash, twin.state.key, twin.board) == (
        game.id,
        game.version,
        game.hash,
        game.state.key,
        game.board,
    )
    assert play(twin, Move("orc", [(8, 8)])) == play(game, Move("orc", [(8, 8)]))
    with pytest.raises(TypeError, match="fork"):
        pickle.dumps(game.seat("ann"))


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize("played", [0, 5, SEGMENT - 1, SEGMENT])
def test_a_copy_has_no_past_but_has_a_history_of_its_own(copy, played):
    game = start(ADA)
    play(game, *[Damage("ada", 1)] * played)
    twin = copy(game)
    for command, code in (Undo(), "nothing_to_undo"), (Redo(), "nothing_to_redo"), (Amend(played), "invalid"):
        refused(twin, command, code)
    with refusal("invalid"):
        twin.at(played - 1)
    assert (list(twin.commits()), twin.transitions()) == ([], [])
    play(twin, *[Damage("ada", 1)] * 2 * SEGMENT, Amend(played + 1), Undo(), Undo(played + 20))
    for each in twin, twin.fork():
        versions = range(played, played + 2 * SEGMENT, 25)
        assert [each.at(version).state.creatures["ada"].damage for version in versions] == list(versions)
        assert len(list(each.seat("ann").commits())) == 2 * SEGMENT + 3
        with pytest.raises(StoreError, match="no history"):
            each.save_as(MemoryStore(), "saved")
    twin.submit(Undo("turn"))
    assert picture(twin) == picture(game)


def key_after(*commands):
    game = moving(ADA, foe("orc", 3, 3))
    play(game, *commands)
    return game.state.key


def test_equal_positions_have_one_key_however_they_were_reached():
    mud, more_mud = Paint((9, 9), ","), Paint((8, 8), ",")
    assert key_after(Move("ada", [(1, 0), (1, 1)])) == key_after(Move("ada", [(0, 1)]), Move("ada", [(1, 1)]))
    assert key_after() == key_after(
        Damage("ada", 1), Undo(), Note("hm", binding=True), mud, Paint((9, 9), ".")
    )
    assert key_after(mud, more_mud) == key_after(more_mud, mud)
    past_the_orc = Put("ada", (2, 2)), Move("ada", [(1, 1)])
    assert key_after(*past_the_orc) == key_after(Note("hm"), *past_the_orc)


def test_other_positions_have_other_keys_and_a_seats_tells_no_secret():
    changes = Damage("ada", 1), Put("ada", (1, 1)), Move("ada", [(1, 1)]), EndTurn("ada"), Paint((9, 9), ",")
    assert len({key_after(), *map(key_after, changes)}) == len(changes) + 1
    first, second = with_secrets("wraith", (2, 0), "one"), with_secrets("ghoul", (0, 3), "two")
    assert first.state.key != second.state.key
    assert first.seat("ann").state.key == second.seat("ann").state.key


@pytest.mark.parametrize("copy", COPIES)
def test_a_copy_keeps_the_scene_its_effects_and_the_data_in_sight(copy):
    game = start(ADA, ORC)
    play(
        game,
        Scene(grid("....", ".^.."), {"ada": (0, 0), "orc": (3, 1)}),
        SetData({"hp": 3}, "ada"),
        Explore(),
    )
    play(game, Effect("web", area={"at": (1, 0), "to": (2, 0)}, tile={"difficult": True}))
    twin = copy(game)
    for command in Move("ada", to=(2, 0)), EndEffect("web"):
        assert (picture(twin), twin.state.key) == (picture(game), game.state.key)
        assert play(twin, command) == play(game, command)
    assert picture(twin) == picture(game)


def test_a_secret_door_is_a_wall_in_a_seats_fork_which_explores_on_after_a_hidden_mover():
    secret = Door("bookcase", ((1, 1), (1, 2)), hidden=True)
    game = start(
        ADA,
        foe("wraith", 2, 0, hidden=True),
        map=grid("...", "...", walls=(((1, 0), (1, 1)),), doors=(secret,)),
    )
    play(game, Explore(), Move("wraith", [(2, 1)]))
    fork = game.seat("ann").fork()
    assert fork.board == game.seat("ann").board
    assert "bookcase" not in texts_within(fork) + repr(pickle.dumps(fork))
    assert fork.submit(Move("ada", [(0, 1)]))


@pytest.mark.parametrize("before", [0, 3, 140])
def test_forks_of_forks_record_what_the_game_itself_would(before):
    game = start(creature("ada", 0, 0))
    fork, commands = game.fork("test"), [Note(str(n), id=str(n), binding=True) for n in range(before + 4)]
    play(fork, *commands[:before])
    child = fork.fork("test")
    play(fork, Note("elsewhere"))
    play(child, *commands[before:])
    play(game, *commands)
    assert child.submit(commands[0]) == next(game.commits())
    assert (child.hash, list(child.commits())) == (game.hash, list(game.commits()))
    assert fork.at(before).receipt() == game.at(before).receipt()


def test_answers_pickle_as_plain_values_whatever_has_been_asked():
    game = moving(creature("ada", 0, 0))
    game.submit(Effect("web", area={"at": (2, 2)}, tile={"difficult": True}))
    reach, state = game.reachable("ada"), game.state
    assert pickle.loads(pickle.dumps(reach)) == dict(reach)
    copied = pickle.loads(pickle.dumps(state))
    assert (copied, copied.key) == (state, state.key)
    with pytest.raises(TypeError, match="fork"):
        pickle.dumps(game.at(0))
