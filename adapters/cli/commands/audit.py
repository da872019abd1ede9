"""`footfall audit`: decide every stored command again."""

import re
import sys
from collections import Counter
from collections.abc import Iterable
from typing import Any

import click

from ....core import FootfallError
from ...auditing import Finding, audit_games, find_games
from ...narration.words import counted
from ..options import extension_option, extension_sources, id_option, json_option
from ..render.commits import shown_time
from ..render.terminal import Failure, console, print_json, say

_STYLES = {"sound": "green", "unjudged": "yellow"}
_UNSOUND, _WRONG_CALL, _UNJUDGED = 1, 2, 3


def _hash(_: click.Context, __: click.Parameter, head: str | None) -> str | None:
    if head is not None and not re.fullmatch(r"[0-9a-fA-F]{64}", head.strip()):
        raise click.BadParameter("A hash or a receipt is 64 hexadecimal digits.")
    return head


@click.command("audit")
@click.argument("logs", metavar="LOG...", nargs=-1, required=True)
@id_option
@extension_option
@click.option("--head", metavar="HASH", callback=_hash, help="A hash that the game once had, and must still.")
@click.option(
    "--receipt",
    callback=_hash,
    help="A receipt that a seat was given. The log must begin with what it covers.",
)
@click.option(
    "--jobs", type=click.IntRange(1), help="How many processes. By default, every core if it helps."
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@json_option
def command(logs: tuple[str, ...], id: str | None, as_json: bool, **options: Any) -> None:
    """Check logs, stores or folders of them against the rules.

    Exits with 0 if all are sound, 1 if any is not, 2 for a wrong call, and 3 if any is unjudged.
    """
    try:
        games = find_games(logs, id)
        if not games:
            raise FootfallError("There is no game there to audit.")
        for option in "head", "receipt":
            if options[option] and len(games) > 1:
                raise FootfallError(f"--{option} belongs to one game, and there are {len(games)}. Give --id.")
        findings = list(
            _with_progress(audit_games(games, extensions=extension_sources(), **options), len(games))
        )
    except FootfallError as error:
        raise Failure(error, as_json=as_json, exit_code=_WRONG_CALL) from None
    verdicts = Counter(finding.verdict for finding in findings)
    if as_json:
        print_json(ok=set(verdicts) == {"sound"}, audits=findings)
    else:
        for finding in findings:
            report(finding)
        if len(findings) > 1:
            tally = ", ".join(f"{number:,} {verdict}" for verdict, number in sorted(verdicts.items()))
            say(f"{counted(len(findings), 'game')}: {tally}.", "bold")
    failed = verdicts["unsound"] or verdicts["unreadable"]
    sys.exit(_UNSOUND if failed else _UNJUDGED if verdicts["unjudged"] else 0)


def _with_progress(findings: Iterable[Finding], total: int) -> Iterable[Finding]:
    if total < 2 or not sys.stderr.isatty():
        return findings
    from rich.progress import track

    return track(findings, "Auditing", total, console=console(stderr=True), transient=True)


def report(finding: Finding) -> None:
    name = f"{finding.log} ({finding.encounter})" if finding.encounter else finding.log
    verdict = {
        "sound": f"sound, {counted(finding.version or 0, 'commit')}",
        "unsound": f"UNSOUND at commit {finding.version}",
        "unreadable": "UNREADABLE",
        "unjudged": "not judged",
    }[finding.verdict]
    say(f"{name}: {verdict}", _STYLES.get(finding.verdict, "bold red"))
    if finding.problem:
        say(finding.problem, margin="  ")
    if finding.hash:
        say(f"head {finding.hash}", "dim", margin="  ")
    for commit in finding.unjudged:
        made = f"format {commit.edition.format}, revision {commit.edition.revision}"
        say(f"commit {commit.version} ({made}) is unjudged: {commit.problem}", "yellow", margin="  ")
    for each in finding.backdated:
        step = f"{(each.previous - each.time).total_seconds():,.3f} seconds"
        say(
            f"commit {each.version}: time runs back {step}, to {shown_time(each.time)}", "yellow", margin="  "
        )
    for dice in finding.supplied:
        faces = ", ".join(map(str, dice.faces))
        say(f"commit {dice.version}: the host supplied {faces} for {dice.dice}", "yellow", margin="  ")
