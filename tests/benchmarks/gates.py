"""Accuracy of the gate model on simulated screens and clips: python tests/benchmarks/gates.py"""

import argparse
from pathlib import Path

import numpy as np

from insonate_core import Labels, Models
from insonate_core.assessment.doppler import Observation
from insonate_core.gates.metrics import nearest_match, summary
from insonate_core.geometry import turn_deg
from insonate_core.simulate.screens import simulate_clip, simulate_screen
from insonate_core.terms import Under


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--clips", type=int, default=20)
    parser.add_argument("--model", action="append", default=[])
    parser.add_argument("--backgrounds", type=Path, default=Path("../shared/data/planes-test"))
    options = parser.parse_args()
    backgrounds, models = sorted(options.backgrounds.glob("*.jpg")), Models.open(options.model)
    on_artery, errors, matches = [], [], []
    for seed in range(840_000, 840_000 + options.count):
        screen = simulate_screen(seed, backgrounds=backgrounds)
        frame, flow = Observation(screen.image, models).judge(Labels(), 0, None), screen.view.flow
        shown = frame.suggestions if frame else ()
        on_artery += [flow.under_point(s.box.centre) is Under.FREE_ARTERY for s in shown]
        true = [(flow.vessel_deg(s.box.centre), s.vessel_deg) for s in shown]
        errors += [abs(turn_deg(*pair)) for pair in true if pair[0] is not None]
        matches += [nearest_match(site.box.centre, site.vessel_deg, shown) for site in flow.sites[:3]]
    curve = {point["threshold_px"]: point["sensitivity"] for point in summary(matches)["curve"]}
    print(f"{len(on_artery)} suggestions: {np.mean(on_artery):.1%} on artery, angle error {np.mean(errors):.1f}°")
    print(f"{len(matches)} sites: {curve[10]:.1%} have a suggestion within 10 px, {curve[20]:.1%} within 20 px")

    well_seen = []
    for seed in range(810_000, 810_000 + options.clips):
        screens = list(simulate_clip(seed, frames=32, backgrounds=backgrounds))
        seen = np.array([max((site.clarity for site in s.view.flow.sites), default=0) for s in screens])
        if seen.any():
            best = np.argmax([Observation(screen.image, models).quality for screen in screens])
            well_seen.append(seen[best] >= min(2, seen.max() / 2))
    print(f"{sum(well_seen)} of {len(well_seen)} clips open on a frame in which the cord is well seen")


if __name__ == "__main__":
    main()
