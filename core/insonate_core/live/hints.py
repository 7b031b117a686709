"""The one thing to do next, in the words of the criteria themselves."""

from insonate_core.assessment.results import DopplerFrame
from insonate_core.criteria.verdicts import Verdict
from insonate_core.terms import Outcome


def doppler_hint(frame: DopplerFrame) -> str:
    """The advice of the first criterion that fails, or else of the first in doubt."""
    verdicts = list(frame.criteria.values())
    for outcome in (Outcome.FAIL, Outcome.UNKNOWN):
        if advice := next((v.advice for v in verdicts if v.outcome is outcome and v.advice), None):
            return advice
    if any(verdict.pending for verdict in verdicts):
        return "Hold still."
    if frame.spectrum is None:
        return "Put the gate on 1, and start the spectrum." if frame.suggestions else "Look for a free loop of cord."
    if frame.met == len(verdicts):
        return "All five criteria are met: freeze."
    return next(verdict.reason for verdict in verdicts if verdict.outcome is not Outcome.PASS)


def brain_hint(verdict: Verdict) -> str:
    hints = {Outcome.PASS: "A standard plane: hold still.", Outcome.FAIL: "Slide and tilt towards a standard plane."}
    return hints.get(verdict.outcome, "No fetal head or Doppler in view.")


class Steady[T]:
    """Passes a new value on only once it has held for a while."""

    def __init__(self, first: T, hold_s: float) -> None:
        self.value = self._latest = first
        self._hold_s, self._since_s = hold_s, 0.0

    def update(self, value: T, time_s: float) -> T:
        if value != self._latest:
            self._latest, self._since_s = value, time_s
        if time_s - self._since_s >= self._hold_s:
            self.value = value
        return self.value
