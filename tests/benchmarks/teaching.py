"""The virtual scanner's verdicts, and live suggestions, against the simulator: python tests/benchmarks/teaching.py"""

import math
import sys
from collections import Counter
from itertools import pairwise

import numpy as np

from insonate_core.live.feed import Captured
from insonate_core.live.guide import Guide
from insonate_core.simulate.screens import Mode, simulate_screen
from insonate_core.simulate.view import Moment
from insonate_core.teaching.judging import judge_screen
from insonate_core.teaching.scanner import Scanner, random_controls
from insonate_core.terms import Criterion, Outcome, Under


def verdicts(count):
    tally, whole = {criterion: Counter() for criterion in Criterion}, 0
    for seed in range(1000, 1000 + count):
        scanner = Scanner(random_controls(rng := np.random.default_rng(seed)))
        criteria = judge_screen(scanner, scanner.frame(rng.uniform(0, 3)))[0].criteria
        for criterion, truth in scanner.truth.items():
            found = criteria[criterion].outcome
            tally[criterion]["right" if found is truth else "unknown" if found is Outcome.UNKNOWN else "wrong"] += 1
        whole += all(criteria[criterion].outcome is truth for criterion, truth in scanner.truth.items())
    for name, own in (tally | {"all": sum(tally.values(), Counter())}).items():
        print(f"{name:8}{own['right'] / own.total():7.1%} of {own.total():4}: {own['wrong']} wrong")
    print(f"Every verdict is right on {whole} of {count} settings")


def still_cords(count):
    on_artery, jumpy = [], 0
    for seed in range(820_000, 820_000 + count):
        guide, places, rng = Guide(), [], np.random.default_rng(seed)
        for time_s in np.arange(0, 3.5, 0.1):
            screen = simulate_screen(seed, mode=Mode.COLOUR, width=720, moment=Moment(time_s))
            noisy = np.clip(screen.image + rng.integers(-4, 5, (*screen.image.shape[:2], 1)), 0, 255).astype(np.uint8)
            frame = guide.step(Captured(noisy, time_s)).doppler
            if frame and frame.suggestions:
                places.append(best := frame.suggestions[0].box)
                on_artery.append(screen.view.flow.under_point(best.centre) is Under.FREE_ARTERY)
        jumpy += any(math.dist(a.centre, b.centre) > a.width / 2 for a, b in pairwise(places))
        guide.close()
    print(f"{np.mean(on_artery):.1%} of {len(on_artery)} best suggestions lie on an artery")
    print(f"The best suggestion jumps in {jumpy} of {count} clips of a still cord")


if __name__ == "__main__":
    settings, clips = map(int, sys.argv[1:] or (500, 30))
    verdicts(settings)
    if clips:
        still_cords(clips)
