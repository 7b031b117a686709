"""Every number that decides a grade, a finding or a verdict. `docs/criteria.md` explains them."""

# ISUOG's guidelines.
MOST_INSONATION_DEG = 30
FEWEST_WAVEFORMS, MOST_WAVEFORMS = 3, 10
LEAST_HEIGHT = 0.75
SLOWEST_BPM, FASTEST_BPM = 110, 160
HIGHEST_WALL_FILTER_HZ = 60
HIGH_CENTILE = 95

# The Doppler paper's, not ISUOG's.
GOOD_BRIGHTNESS, POOR_BRIGHTNESS = 0.56, 0.36
FEWEST_CLEAR_BEATS = 3

# Ours, set on simulated screens and checked on real development scans.
FLOODED_BACKGROUND = 0.24
STEADY_SPREAD = 0.2
"""The most that peak heights, or beat lengths, may differ within a steady run, as a share of the greatest."""
LONGEST_BEAT = 1.5
"""Times the lower quartile of the strip's beats. A longer waveform is two beats, or holds a pause."""
NO_FLOW_SHARE = 0.09
"""Diastolic signal under this share of the peak cannot be told from the wall's motion, and counts as absent."""
UNSURE_BASELINE_SHARE = 0.3
"""Over a baseline that was only guessed, diastole must reach this share of the peak to count as present."""
DISAGREEMENT = 0.12
"""The share by which a value may differ from the scanner's, which often measures fewer beats."""
SURE_SITE, SURE_NOT_SITE = 0.7, 0.2
"""The gate model's probabilities from which a place is suggested, and up to which a gate may fail."""
PASSING_SITE = 0.9
"""The chance of cord that an unnamed vessel needs: from 0.7 up to it, one simulated gate in five is off the cord."""
OTHER_FLOW_IN_CORD = 0.15
"""Of the simulated subjects that are no free loop, the share that are insertions or lie beside the bladder."""
LEAST_SUGGESTION_OBJECTNESS = 0.25
MOST_SUGGESTIONS = 5
CUT_ACROSS_AXIS_LENGTH = 0.35
"""The gate model's axis is shorter than this where the vessel has no direction in the plane."""
SURE_AXIS_LENGTH, SURE_OBJECTNESS = 0.6, 0.4
"""What every suggestion after the first needs."""

# Brain video.
QUALIFIED_SCORE = 0.5
SURE_PLANE = 0.7
"""A second or third plane counts as seen only if its frames score this well, as that plane."""
FEWEST_QUALIFIED_FRAMES = 3
"""In a row, or all that a shorter clip has. One frame between worse ones is more often a slip than a plane."""
