"""Marking the answers to a quiz."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from insonate_core.assessment.results import DopplerFrame
from insonate_core.geometry import Image, Point
from insonate_core.reports.spreadsheet import csv_bytes
from insonate_core.terms import Criterion, Outcome
from insonate_core.thresholds import MOST_INSONATION_DEG

GATE = "gate"


@dataclass(frozen=True)
class Question:
    image: Image
    frame: DopplerFrame | None
    """The evidence to show with the answer."""
    answers: Mapping[Criterion, Outcome]
    """Only those that are certain."""
    scored: bool
    is_good_gate: Callable[[Point], bool] | None
    """None where no good place for a gate is known."""

    def explain(self, name: str, right: bool | None) -> str:
        if right is None:
            return "Too close to call, or unknown: not scored." if name != GATE else "No good gate is known here."
        mark = "✓" if right else "✗"
        if name == GATE:
            return (
                f"{mark} Your gate is {'' if right else 'not '}on a free-loop artery at under {MOST_INSONATION_DEG}°."
            )
        answer, found = self.answers[Criterion(name)], self.frame.criteria[Criterion(name)] if self.frame else None
        return f"{mark} {answer.capitalize()}. {found.reason if found and found.outcome is answer else ''}"


@dataclass
class Scores:
    right: Counter[str] = field(default_factory=Counter)
    asked: Counter[str] = field(default_factory=Counter)

    def mark(self, question: Question, gate: Point | None, said: Mapping[Criterion, Outcome]) -> dict[str, bool]:
        marks = {str(criterion): said.get(criterion) is answer for criterion, answer in question.answers.items()}
        if question.is_good_gate:
            marks[GATE] = gate is not None and question.is_good_gate(gate)
        if question.scored:
            self.asked.update(marks.keys())
            self.right.update(name for name, right in marks.items() if right)
        return marks

    def as_csv(self) -> bytes:
        rows = ((str(name), self.right[name], self.asked[name]) for name in (GATE, *Criterion))
        return csv_bytes([("criterion", "right", "asked"), *rows])
