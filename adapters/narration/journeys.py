"""What happens off the grid: travel, rests, voyages and checks."""

from ...events import journeys
from .scene import Line, Scene, describe
from .words import amount, counted, duration, listed, spaced, worked


def _place(name: str) -> str:
    return spaced(name).title() if name.islower() else name


@describe.register
def _travelled(event: journeys.Travelled, scene: Scene) -> Line:
    party, ending = listed(map(scene.name, event.party or (event.who,))), "" if event.party[1:] else "s"
    time = duration(event.seconds) if event.seconds else ""
    if event.distance or event.to:
        distance = f" {amount(event.distance, event.unit)}" if event.distance else ""
        deed = (
            f"travel{ending}{distance}{f' to {_place(event.to)}' if event.to else ''}{time and f' in {time}'}"
        )
    else:
        deed = f"spend{ending} {time or 'time'} in one place"
    manner = [
        f"{spaced(event.scale)} scale",
        *(spaced(word) for word in (event.means, event.activity) if word),
        *([f"{spaced(event.pace)} pace"] if event.pace else ()),
    ]
    effects = ", ".join(
        f"{spaced(name)} {spaced(str(value)).lower()}" for name, value in event.effects.items()
    )
    text = f"{party} {deed} ({', '.join(manner)})"
    sums = worked(event.working, event.distance, event.unit) if event.working[1:] else ""
    return Line(
        f"{text}: {details}." if (details := "; ".join(filter(None, (sums, effects)))) else f"{text}."
    )


@describe.register
def _cut_short(event: journeys.JourneyCutShort, scene: Scene) -> Line:
    lack = f"{scene.name(event.who)} has too little {spaced(event.pool)} to go on"
    return Line(f"{lack}, so the journey ends {counted(event.periods, 'period')} early.")


@describe.register
def _rested(event: journeys.Rested, scene: Scene) -> Line:
    return Line(f"{scene.name(event.who)} rests.")


@describe.register
def _embarked(event: journeys.Embarked, scene: Scene) -> Line:
    voyage = event.voyage
    text = f"{scene.name(event.who)} prepares to leave for {_place(voyage.to)} by {spaced(voyage.means)}"
    time = f", which takes {duration(voyage.seconds)}" if voyage.seconds else ""
    meanwhile = f" Until arrival: {listed(map(spaced, voyage.conditions))}." if voyage.conditions else ""
    return Line(f"{text}{time}.{meanwhile}")


@describe.register
def _waited(event: journeys.Waited, scene: Scene) -> Line:
    return Line(f"{scene.name(event.who)} waits{f' {duration(event.seconds)}' if event.seconds else ''}.")


@describe.register
def _arrived(event: journeys.Arrived, scene: Scene) -> Line | None:
    if event.era == "present" and (was := scene.was(event.who)) and was.era in (None, event.era):
        return None
    place = f" at {_place(event.place)}" if event.place else ""
    era = f", in the era {event.era}" if event.era else ""
    dimension = f", in the dimension {event.dimension}" if event.dimension else ""
    return Line(f"{scene.name(event.who)} arrives{place}{era}{dimension}.")


@describe.register
def _paradox(event: journeys.ParadoxCaused, scene: Scene) -> Line:
    return Line(f"{scene.name(event.who)} causes a paradox.")


@describe.register
def _afflicted(event: journeys.Afflicted, scene: Scene) -> Line:
    return Line(
        f"{scene.name(event.who)} suffers a condition until the next rest: {spaced(event.condition)}."
    )


@describe.register
def _checked(event: journeys.Checked, scene: Scene) -> Line:
    outcome = f"{'passes' if event.success else 'fails'} the {spaced(event.skill)} check"
    total = worked(event.working, event.total)
    return Line(f"{scene.name(event.who)} {outcome}: {total} in all, against DC {event.dc}.")


@describe.register
def _challenge_set(event: journeys.ChallengeSet, scene: Scene) -> Line:
    challenge = event.challenge
    return Line(
        f'Challenge "{challenge.name}": {challenge.passed} of {challenge.successes} passed, '
        f"{challenge.failed} of {challenge.failures} failed.",
        "A challenge is won by passing enough checks before failing too many.",
    )


@describe.register
def _challenge_ended(event: journeys.ChallengeEnded, scene: Scene) -> Line:
    return Line(f'Challenge "{event.name}" is {"won" if event.success else "lost"}.')
