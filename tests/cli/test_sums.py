"""Every sum that narration prints adds up. The sums are read back from the words alone."""

import re
from fractions import Fraction
from math import ceil, floor

import pytest
from games import creature, grid, moving, start
from properties.playing import in_every_book, played, random_game
from travellers import person

from footfall.adapters.narration import narrate
from footfall.core import Act, Damage, Move, Posture, Slide, Switch, Travel

NUMBER = r"-?\d[\d,]*(?:\.\d+)?(?<!,)"
SUM = re.compile(
    rf"(?:: |\((?=[^=]*= [^(]*\)))(?P<terms>\(*{NUMBER}[^:=]*?) = (?P<total>{NUMBER})(?P<rest>[^.]*)"
)
TOKEN = re.compile(rf"{NUMBER}|[+−×÷()]|at most|at least")
PYTHON = {"+": "+", "−": "-", "×": "*", "÷": "/", "(": "(", ")": ")"}


def number(text):
    return Fraction(text.replace(",", ""))


def value(terms):
    """Labels are dropped, and what is left is worked out as Python would."""
    terms = re.sub(r"\([a-z ]+\)", "", terms)
    if not (bound := re.fullmatch(r"(.*), (at most|at least) ([^()]*)", terms)):
        while inner := re.search(r"\(([^()]*)\)", terms):
            terms = terms.replace(inner[0], f"{float(value(inner[1])):.9f}")
        return eval("".join(PYTHON.get(token) or f"number('{token}')" for token in TOKEN.findall(terms)))
    return (min if bound[2] == "at most" else max)(value(bound[1]), value(bound[3]))


def checked_sums(text):
    for found in SUM.finditer(text):
        exact, printed = value(found["terms"]), number(found["total"])
        assert abs(exact - printed) <= 0.005 * (1 + found["terms"].count("×")) * (
            1 + 9 * ("diagonal" in text)
        ), text
        if rounded := re.match(rf", rounded (up|down) to ({NUMBER})", found["rest"]):
            assert number(rounded[2]) == (ceil if rounded[1] == "up" else floor)(round(exact, 5)), text
        yield found[0]


def story(game, *commands):
    for command in commands:
        game.submit(command)
    return " ".join(
        f"{line.text} {line.rule or ''}" for line in narrate(game, game.transitions(), game.rules)
    )


@in_every_book
def test_every_printed_sum_adds_up(book, data):
    game = random_game(data, book)
    for _ in played(data, game, 60):
        for line in narrate(game, game.transitions(), game.rules):
            assert len(list(checked_sums(line.text))) == line.text.count(" = ") or '"' in line.text, line.text


@pytest.mark.parametrize(
    "text", ["A: 7 − 4 spent − 1 = 1 m left.", "A: 5 rolled × 0.75 uphill = 3.75, rounded up to 5 mi."]
)
def test_a_wrong_sum_is_caught(text):
    with pytest.raises(AssertionError):
        list(checked_sums(text))


def test_a_switch_is_told_from_the_speed_that_the_creature_has():
    game = moving(creature("a", 0, 0, fly=12), switch="example")
    words = story(game, Switch("a", "fly"), Move("a", [(x, 0) for x in range(1, 5)]), Switch("a", "walk"))
    assert "6 m to walk − 4 spent, switches aside = 2 m left" in words


def test_a_driver_drives_at_the_vehicles_speed():
    game = start(person("a", 0, 0, speeds={"walk": 3}, vehicle=900), rules="metanoia")
    words = story(game, Act("a", "drive"))
    assert "(900 vehicle speed ÷ 100 = 9)" in words and "× speed" not in words
    assert story(game, Move("a", [(1, 0)])).startswith("A drives 1 square")


def test_a_slide_into_a_wall_cites_no_damage():
    assert "deals" not in story(start(creature("a", 0, 0), map=grid("..#")), Slide("a", (1, 0), 3))


def test_crawling_shows_its_factor():
    game = moving(person("a", 0, 0), rules="acidquest", action="move")
    assert "crawls 2 squares: 2 × 4 (prone) = 8 m" in story(
        game, Posture("a", "prone"), Move("a", [(1, 0), (2, 0)])
    )


def test_damage_while_charging_shows_its_factor():
    game = start(person("a", 0, 0, time_charge=5), rules="metanoia")
    assert "3 × 4 while the time machine charges = 12" in story(
        game, Travel(("a",), "time", to=1), Damage("a", 3)
    )


def test_a_journey_says_its_factor_and_why_it_ends_early():
    game = start(person("a", 0, 0, world_dice=7, endurance=10), rules="norova")
    words = story(game, Travel(("a",), periods=5, activity="simple_climb"))
    assert "× 0.75 for simple climb = 5.25, rounded up to 6 mi" in words
    assert "too little endurance to go on, so the journey ends 3 periods early" in words


def test_a_forced_march_says_why_it_cost_two_levels():
    game = start(person("a", 0, 0), rules="acidquest")
    assert "A natural 1 is a critical failure" in story(game, Travel(("a",), periods=9, rolls=[1]))
