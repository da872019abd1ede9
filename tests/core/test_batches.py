from games import creature, every, kinds, picture, play, refused, start

from footfall.core import Act, Batch, Damage, Move, Push, Undo

ADA = creature("ada", 0, 0)


def test_a_batch_is_one_commit_and_one_undo():
    game = start(creature("ada", 1, 0))
    before = picture(game)
    commit = game.submit(Batch((Damage("ada", 4), Push((0, 0), "ada", 2))))
    assert (commit.version, kinds(commit.events)) == (1, ["damaged", "displaced"])
    game.submit(Undo())
    assert picture(game) == before


def test_a_batch_is_all_or_none():
    refused(start(ADA), Batch((Act("ada", "walk"), Move("ada", [(5, 5)]))), "not_adjacent")


def test_a_batch_holds_some_plain_commands():
    game, walk = start(ADA), Act("ada", "walk")
    for parts in (), (Undo(),), (Batch((walk,)),), (Act("ada", "walk", id="x"),):
        refused(game, Batch(parts), "invalid")


def test_a_batchs_dice_are_used_in_order_and_a_parts_spare_ones_are_ignored():
    def faces(*rolls, shared):
        batch = Batch([Push((1, 0), "ada", 1, rolls=own) for own in rolls], rolls=shared)
        return [rolled.total for rolled in every("rolled", play(start(ADA), batch))]

    assert faces([], [], shared=[9, 8]) == [9, 8]
    assert faces([3, 4], [], shared=[9]) == [3, 9]
