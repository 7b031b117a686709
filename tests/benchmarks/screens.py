"""Accuracy of the beam and the spectrum on whole simulated screens: python tests/benchmarks/screens.py"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from insonate_core import Labels
from insonate_core.assessment.doppler import Observation
from insonate_core.geometry import turn_deg
from insonate_core.simulate.screens import simulate_screen
from insonate_core.terms import Flow, Measure


def outcomes(screen, *, text):
    """Each check's name, and whether it is right, or None where the product gives no answer."""
    view, strip, observation = screen.view, screen.strip, Observation(screen.image)
    unsure = observation.layout.strip and not observation.layout.strip.sure  # the axis numbers then place its baseline
    frame = observation.judge(Labels(), 0, observation.text if text or unsure else None)
    beam, gate, spectrum = (frame.beam, frame.gate, frame.spectrum) if frame else (None,) * 3
    if view.outlined:
        box = view.colour_box
        points = box.points(np.array([box.left, box.right]), (box.near + box.far) / 2)
        yield "beam within 2°", beam and all(abs(turn_deg(beam.angle_at(p), box.beam.angle_at(p))) <= 2 for p in points)
    if view.gate:
        yield "gate within 2%", gate and np.hypot(*np.subtract(gate.centre, view.gate)) < 0.02 * screen.image.shape[1]
    allowed = max(2.5, 0.006 * len(screen.image))
    yield "baseline", spectrum and abs(spectrum.strip.baseline - strip.baseline) <= allowed
    if not strip.beats:
        return
    flow, means = (spectrum.end_diastolic_flow, spectrum.means) if spectrum else (None, {})
    if strip.pulse.flow is Flow.PRESENT:
        yield "present flow", flow and flow is Flow.PRESENT
    else:
        yield "absent or reversed, not called present", flow and flow is not Flow.PRESENT
        yield "absent told from reversed", flow and flow is strip.pulse.flow
    if Measure.PI in means:
        own = [b for b in strip.beats if any(w.covers(strip.box.x0 + b.peak) for w in spectrum.measured)] or strip.beats
        close = abs(means[Measure.PI] - np.mean([beat.pi for beat in own])) <= 0.05
        yield "PI within 0.05, where given", close
        yield f"  with {strip.pulse.flow} flow", close
    if text and spectrum:
        settings = strip.settings
        truths = settings.scale_cm_s / settings.room / strip.box.height, settings.seconds / strip.box.width
        for name, scale, truth in zip(("velocity", "time"), (spectrum.cm_s, spectrum.seconds), truths, strict=True):
            yield f"{name} scale within 3%", scale and abs(scale.per_px / truth - 1) < 0.03


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--first", type=int, default=700_000, help="the first seed")
    parser.add_argument("--familiar", action="store_true", help="the arrangements that the networks were trained on")
    parser.add_argument("--text-every", type=int, default=5, help="reading text is slow, so scales are only sampled")
    parser.add_argument("--backgrounds", type=Path, default=Path("../shared/data/planes-test"))
    options = parser.parse_args()
    backgrounds, results = sorted(options.backgrounds.glob("*.jpg")), defaultdict(dict)
    for index, seed in enumerate(range(options.first, options.first + options.count), 1):
        screen = simulate_screen(seed, width=None, backgrounds=backgrounds, novel=not options.familiar)
        for name, outcome in outcomes(screen, text=index % options.text_every == 0):
            results[name][seed] = outcome if outcome is None else bool(outcome)
    for name, cases in results.items():
        right, wrong = ([seed for seed, outcome in cases.items() if outcome is value] for value in (True, False))
        print(f"{name:40}{len(right) / len(cases):7.1%} of {len(cases):4} right, {len(wrong):3} wrong", *wrong[:8])


if __name__ == "__main__":
    main()
