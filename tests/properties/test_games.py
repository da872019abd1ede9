"""One state machine plays random games in each book, and checks all that must hold in any game.

Hypothesis turns some rules off in each game. So every rule plays a command, and they differ in what else
they check.
"""

import sys
from dataclasses import replace
from itertools import combinations

import pytest
from games import every, kinds, picture
from hypothesis import event as record, seed, settings, strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from properties.brawling import Brawling
from properties.commands import Parts, commands, made_by
from properties.playing import attempt, examples, play_on
from properties.reach import (
    check_reach_against_moves,
    check_reach_against_steps,
    without_surprises,
)
from properties.scenarios import RULEBOOKS, Crowded, scenarios
from properties.squares import body, clash, gap, is_solid, might_have_a_hold, rides, tile_at

from footfall.core import Act, Amend, Encounter, MemoryStore, Redo, Refused, Stop, Undo, audit

SCENARIOS = st.runner().flatmap(lambda machine: scenarios(machine.book))
COMMANDS = st.runner().flatmap(lambda machine: commands(machine.game))
WAYS = st.runner().flatmap(lambda machine: made_by(Parts.ways, machine.game))
SEARCHES = 2
"""How often one game gets each of the checks that try every square."""


def windowless(events):
    """A window's id is a version, which an undo does not take back."""
    return [event for event in events if not hasattr(event, "window")]


class Game(RuleBasedStateMachine):
    def __init__(self, book):
        super().__init__()
        self.book, self.store, self.game = book, MemoryStore(), None
        self.searches = {"moves": SEARCHES, "steps": SEARCHES}

    @initialize(scenario=SCENARIOS, extended=st.booleans())
    def start(self, scenario, extended):
        scenario = replace(scenario, extensions=[Brawling] * extended)
        self.game = Encounter.start(scenario, self.store, "game", seed="dice")
        self.rules = scenario.book.rules
        self.seen = [self.look()]  # By version.
        self.done = [frozenset()]  # Those who have had their turn this round, by version.
        self.commit = self.before = None

    def look(self):
        return picture(self.game), self.game.hash

    def submit(self, command):
        """The commit, or None after a refusal, which must change nothing and say why."""
        game, version = self.game, len(self.seen) - 1
        assert (game.version, self.look()) == (version, self.seen[-1]), "a question changed the game"
        self.commit, self.before = None, game.state
        if isinstance(answer := attempt(game, command), Refused):
            assert (game.version, self.look()) == (version, self.seen[-1])
            assert answer.message
            assert answer.rule
            return None
        assert answer.version == game.version == version + 1
        self.seen.append(self.look())
        base = version if answer.restores is None else answer.restores
        self.before = game.at(base).state
        self.done.append(self.follow_turns(answer, self.done[base]))
        self.commit = answer
        for name in (*kinds(answer.events), f"phase {game.state.phase}"):
            record(name)  # For `--hypothesis-show-statistics`.
        return answer

    def follow_turns(self, commit, done):
        """One turn each, each round, whatever the changes of roster and order. Returns who has had theirs."""
        done, present, round = set(done), set(self.before.order), self.before.round
        waiting = {
            c.id for state in (self.before, self.game.state) for c in state.creatures.values() if c.waiting
        }
        for kind, event in zip(kinds(commit.events), commit.events, strict=True):
            if kind == "creature_added":
                present.add(event.who)
            elif kind == "creature_removed":
                present.remove(event.who)
                done.discard(event.who)
            elif kind == "turn_ended":
                done.add(event.who)
            elif kind == "fight_began":
                done = set(present)
            elif kind == "creature_changed" and event.who in waiting:
                done.add(f"{event.who} has waited")
            elif kind == "turn_deferred" and event.who == self.before.turn and commit.restores is None:
                assert not self.before.creatures[event.who].taken, "it has acted, and would act again"
            elif kind == "turn_started" and event.round == round:
                assert event.who not in done, "a second turn"
            elif kind == "turn_started":
                lost = {who for who in present - done - waiting if f"{who} has waited" not in done}
                assert (event.round, lost) == (round + 1, set()), "a lost turn"
                done, round = set(), event.round
        return frozenset(done)

    def open_move(self, search):
        """A fork in which to try every square, if a move is open and this search is still due."""
        if self.game.state.phase != "moving" or not self.searches[search]:
            return None
        self.searches[search] -= 1
        return without_surprises(self.game)

    # Rules. Each shrinks to the first by name among those with fewest arguments.

    @rule(command=COMMANDS)
    def any_command(self, command):
        self.submit(command)

    @rule(command=COMMANDS)
    def undo_restores_the_game_and_the_same_command_then_rolls_the_same(self, command):
        before = picture(self.game)
        if (commit := self.submit(command)) and commit.restores is None:
            assert self.submit(Undo())
            assert picture(self.game) == before
            assert windowless(self.submit(commit.command).events) == windowless(commit.events)

    @rule(command=COMMANDS, undos=st.lists(st.sampled_from([None, "turn"]), min_size=3, max_size=3))
    def undo_then_redo_is_the_identity(self, command, undos):
        self.submit(command)
        fork, seen = self.game.fork(), []
        for to in undos:
            if fork.can_undo():
                seen.append(picture(fork))
                fork.submit(Undo(to))
        for earlier in reversed(seen):
            fork.submit(Redo())
            assert picture(fork) == earlier

    @rule(command=COMMANDS, back=st.integers(0, 6))
    def amending_a_command_to_itself_changes_nothing(self, command, back):
        self.submit(command)
        recent = list(self.game.commits(max(0, self.game.version - back - 1)))
        for commit in recent[:1]:
            if commit.restores is None and not any(isinstance(c.command, Amend) for c in recent):
                fork = self.game.fork("other dice")
                if isinstance(refusal := attempt(fork, Amend(commit.version, commit.command)), Refused):
                    assert "No command stands" in refusal.message
                assert fork.state.key == self.game.state.key

    @rule(command=COMMANDS, data=st.data())
    def a_fork_and_its_game_leave_each_other_alone(self, command, data):
        fork, earlier = play_on(data, self.game.fork("other dice"), 2), self.game.version // 2
        assert self.look() == self.seen[-1]
        before = picture(fork), fork.hash, picture(fork.at(earlier))
        self.submit(command)
        assert (picture(fork), fork.hash, picture(fork.at(earlier))) == before

    @rule(command=COMMANDS)
    def every_legal_command_is_accepted(self, command):
        self.submit(command)
        for offered in self.game.legal():
            assert self.game.fork("other dice").submit(offered).version == self.game.version + 1

    @rule(command=COMMANDS, ways=WAYS)
    def a_square_is_reachable_exactly_when_a_move_to_it_is_accepted(self, command, ways):
        self.submit(command)
        if game := self.open_move("moves"):
            check_reach_against_moves(game, **ways)

    @rule(command=COMMANDS)
    def reach_equals_a_search_by_single_steps(self, command):
        self.submit(command)
        mover = self.game.state.creatures[self.game.state.actor]
        # A leap takes no steps. A move closes at its last metre, so a cheap descent needs a whole path.
        in_steps = mover.mode not in ("jump", "teleport") and self.rules.descent not in ("free", "half")
        if in_steps and (game := self.open_move("steps")):
            check_reach_against_steps(game)

    @rule(command=COMMANDS)
    def reach_for_an_action_not_yet_begun_is_its_reach_once_begun(self, command):
        self.submit(command)
        game = without_surprises(self.game) if self.game.board.traps else self.game
        for act in [offered for offered in game.legal() if isinstance(offered, Act)][game.version % 3 :: 3]:
            fork = game.fork("other dice")
            fork.submit(act)
            if not fork.state.rulings:
                how = {name: getattr(act, name) for name in ("mode", "hold", "target", "seconds")}
                assert dict(game.reachable(act.who, act.action, **how)) == dict(fork.reachable(act.who))

    # Invariants

    @invariant()
    def no_two_creatures_rest_in_one_square(self):
        state = self.game.state
        passing = state.actor if state.phase in ("moving", "reaction", "ruling") else None
        for a, b in combinations(state.creatures.values(), 2):
            assert passing in (a.id, b.id) or not clash(self.game, a, b)

    @invariant()
    def nobody_is_in_a_solid_or_held_up_by_nothing(self):
        board = self.game.board
        for creature in self.game.state.creatures.values():
            z, tiles = creature.at[2], [tile_at(board, x, y) for x, y, _ in body(creature)]
            assert max(z for _, _, z in body(creature)) <= board.ceiling
            if any(is_solid(tile_at(board, x, y), z) for x, y, z in body(creature)):
                assert creature.mode == "dig"
            elif z > max(tile.floor for tile in tiles) and not any(is_solid(tile, z - 1) for tile in tiles):
                flies = creature.mode == "fly" and creature.speeds.get("fly")
                leaps = creature.mode in ("jump", "teleport") and creature.action
                holds = creature.mode in ("climb", "dig") and might_have_a_hold(board, creature)
                assert flies or leaps or holds or creature.link

    @invariant()
    def linked_creatures_are_together(self):
        creatures = self.game.state.creatures
        for follower in (creature for creature in creatures.values() if creature.link):
            leader = creatures[follower.link.to]
            assert follower.at == leader.at if rides(follower) else gap(follower, leader) <= 1

    @invariant()
    def no_budget_is_overspent(self):
        state, before, events = self.game.state, self.before, self.commit.events if self.commit else ()
        assert all(left >= 0 for creature in state.creatures.values() for left in creature.pools.values())
        if (
            before
            and not before.exploring
            and not {"move_opened", "move_taken_up", "mode_switched", "move_adjusted"} & {*kinds(events)}
        ):
            paid = [event for kind in ("moved", "jumped", "teleported") for event in every(kind, events)]
            for who in {event.who for event in paid if event.cost}:
                cost = sum(event.cost for event in paid if event.who == who)
                assert cost <= before.creatures[who].left + 1e-5
                if left := who in state.creatures and state.creatures[who].left:
                    assert abs(before.creatures[who].left - cost - left) < 1e-5

    @invariant()
    def the_game_is_not_stuck(self):
        if self.commit and not self.game.state.exploring:
            if not any(hasattr(command, "who") for command in self.game.legal()):
                assert "dare not" in attempt(self.game.fork(), Stop(self.game.state.actor)).message  # A veto.
            fork = self.game.fork("other dice")
            answers = (fork.submit(fork.default_command()) for _ in range(40))
            assert any(every("turn_started", commit.events) for commit in answers)

    def teardown(self):
        """Replay equals live play at every prefix, and the log passes audit."""
        if self.game is None or sys.exc_info()[0]:  # An earlier failure is the one to report.
            return
        for version, seen in enumerate(self.seen):
            replayed = Encounter.replay(self.store, version=version, rulebooks=[Crowded])
            assert (picture(replayed), replayed.hash) == seen
        verdict = audit(self.store, head=self.game.hash, rulebooks=[Crowded], extensions=[Brawling])
        assert verdict, verdict.problem


@pytest.mark.parametrize("book", RULEBOOKS)
def test_random_games(book):
    def machine():
        return Game(book)

    if settings().derandomize:
        seed(book)(machine)  # Otherwise every book would get the same draws.
    run_state_machine_as_test(machine, settings=examples(3))
