from collections import Counter
from hashlib import sha256

import pytest
from games import creature, every, grid, moving, play, refused, start, the

from footfall.core import BadInput, Move, Push, Trap, Undo

ADA = creature("ada", 0, 0)


def d10(game, *rolls):
    return the("rolled", play(game, Push((1, 0), "ada", 1, rolls=rolls))).total


def spring(damage, *rolls):
    game = moving(ADA, map=grid("..", traps=[Trap((1, 0), damage=damage)]))
    return play(game, Move("ada", [(1, 0)], rolls=rolls))


def test_dice_follow_from_the_seed_a_counter_and_the_roll_through_sha256():
    game, roll = start(ADA, seed="owl"), '["ada","collision",10,[0,0,0],1]'
    expected = [int(sha256(f"owl:{n}:{roll}".encode()).hexdigest(), 16) % 10 + 1 for n in range(8)]
    assert [d10(game) for _ in range(8)] == expected


def test_after_an_undo_only_the_same_roll_keeps_its_die():
    traps = [Trap(at, damage="8d1000") for at in ((1, 1), (0, 2))]
    game = moving(ADA, map=grid("..", "..", "..", traps=traps))

    def die(*path):
        faces = the("rolled", play(game, Move("ada", path))).faces
        game.submit(Undo())
        return faces

    assert die((1, 1)) == die((1, 0), (1, 1)) != die((0, 1), (0, 2))


def test_each_game_has_a_seed_of_its_own_unless_one_is_given():
    first, second = (
        [d10(game) for _ in range(20)] for game in (start(ADA, seed=None), start(ADA, seed=None))
    )
    assert first != second


def test_undoing_and_repeating_a_command_rolls_the_same():
    game = start(ADA)
    first = [d10(game) for _ in range(6)]
    play(game, *[Undo()] * 6)
    assert [d10(game) for _ in range(6)] == first


def test_every_face_comes_up_about_equally():
    game = start(ADA)
    counts = Counter(d10(game) for _ in range(1000))
    assert sorted(counts) == list(range(1, 11))
    assert all(65 < count < 135 for count in counts.values())


def test_the_hosts_dice_come_first_and_spare_ones_are_ignored():
    rolled = the("rolled", spring("3d6", 6, 5))
    assert (rolled.faces[:2], len(rolled.faces), rolled.supplied) == ((6, 5), 3, 2)
    assert d10(start(ADA), 4, 99) == 4


@pytest.mark.parametrize("face", [0, 11])
def test_a_face_that_the_die_lacks_is_refused(face):
    refused(start(ADA), Push((1, 0), "ada", 1, rolls=[face]), "invalid")


@pytest.mark.parametrize(
    ("notation", "rolls", "damage"),
    [
        ("d6", [4], 4),
        ("2D6 + 1", [2, 3], 6),
        ("1d4-1", [3], 2),
        ("1d4-3", [1], 0),
        ("d%", [100], 100),
        ("7", [], 7),
    ],
)
def test_notation(notation, rolls, damage):
    assert sum(hurt.amount for hurt in every("damaged", spring(notation, *rolls))) == damage


@pytest.mark.parametrize(
    "notation", ["d", "0d6", "1d0", "2d6+", "1d6 2", "101d6", "1d1001", "1d6+1d4", "many"]
)
def test_bad_notation_is_refused_with_the_scenario(notation):
    with pytest.raises(BadInput, match=r"traps\[0\]"):
        spring(notation)
