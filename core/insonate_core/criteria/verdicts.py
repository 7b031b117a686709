"""What the criteria conclude."""

from dataclasses import dataclass

from insonate_core.terms import Outcome


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    reason: str
    value: str = ""
    """What was measured, in a word or two."""
    advice: str = ""
    of_suggestion: bool = False
    """It describes the best suggestion, there being no gate, and so says nothing of the operator's technique."""
    overruled: bool = False
    pending: bool = False
    """The screen's text, on which it depends, is still being read."""


@dataclass(frozen=True)
class Finding:
    """Something about the fetus, not the technique."""

    headline: str
    detail: str = ""
