"""Assessments as tables for a terminal."""

from rich.bar import Bar
from rich.console import Console
from rich.table import Table
from rich.text import Text

from insonate_core.assessment.results import Assessment, DopplerFrame
from insonate_core.reports import evaluation, wording
from insonate_core.terms import Outcome, Plane

_STYLES = {Outcome.PASS: "green", Outcome.FAIL: "bold red", Outcome.UNKNOWN: "yellow"}


def _console() -> Console:
    return Console(markup=False, emoji=False, highlight=False)


def printable(text: str) -> str:
    """A file's name may hold codes that a terminal would obey."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def _heading(name: str) -> Text:
    return Text(printable(name), "bold")


def show_error(name: str, sentence: str) -> None:
    _console().print(_heading(name), Text(f"  {sentence}\n", "red"), sep="\n", soft_wrap=True)


def show_assessment(name: str, assessment: Assessment) -> None:
    console, heading = _console(), _heading(name)
    if assessment.frames > 1:
        heading.append(f"  frame {assessment.frame + 1} of {assessment.frames}", "dim")
    console.print(heading, soft_wrap=True)
    if assessment.doppler:
        _show_doppler(console, assessment.doppler)
    elif brain := assessment.brain:
        verdict = brain.verdict
        console.print("  Brain:", Text(verdict.value, _STYLES[verdict.outcome]))
        console.print(f"  {verdict.reason} {verdict.advice}".rstrip())
        for plane in Plane:
            console.print(
                f"  {plane.capitalize():18}{f'frame {brain.best[plane] + 1}' if plane in brain.best else 'not seen'}"
            )
    else:
        console.print(f"  {wording.NO_DOPPLER}")
    for notice in assessment.notices:
        console.print(Text(f"  {printable(notice)}", "yellow"))
    console.print(Text(f"  Model: {printable(assessment.model)}\n", "dim"))


def _show_doppler(console: Console, frame: DopplerFrame) -> None:
    for finding in frame.findings:
        console.print(Text(f"  ! {finding.headline.upper()} ", "bold white on red"), finding.detail)
    if not frame.findings:
        console.print(f"  {wording.flow_note(frame)}")
    console.print(f"  Technique: {wording.technique(frame)}")
    table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
    for criterion, verdict in frame.criteria.items():
        outcome = Text(verdict.outcome, _STYLES[verdict.outcome])
        table.add_row(criterion.capitalize(), outcome, f"{verdict.reason} {verdict.advice}".strip())
    console.print(table)
    if rows := wording.measurements(frame):
        columns = 3 if frame.printed else 2
        table = Table(*(wording.vessel(frame), "Insonate", "Scanner")[:columns], box=None, padding=(0, 0, 0, 2))
        for row in rows:
            table.add_row(*row[:columns])
        notes = wording.disagreement(frame), wording.measurements_note(frame.spectrum), wording.centile_note(frame)
        console.print(table, *(f"  {note}" for note in notes if note), sep="\n")


def show_evaluations(title: str, results: dict[str, evaluation.Result]) -> None:
    table, columns = Table("", *map(printable, results), box=None), list(map(evaluation.rows, results.values()))
    for name in columns[0]:
        table.add_row(name, *(column[name] for column in columns))
    _console().print(Text(title, "bold"), table)


def show_curve(curve: list[evaluation.Result]) -> None:
    table = Table("Within", "Sensitivity", "", "Angle error", "", box=None)
    for point in curve:
        found, error = point["sensitivity"], point["angle_error"]
        bars = Bar(1, 0, found or 0, width=20), Bar(45, 0, error or 0, width=20)
        table.add_row(
            f"{point['threshold_px']} px", evaluation.share(found), bars[0], evaluation.degrees(error), bars[1]
        )
    _console().print("", table)
