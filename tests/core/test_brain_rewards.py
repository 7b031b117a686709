import numpy as np
import pytest
import torch

from insonate_core.brain import metrics
from insonate_core.brain.rewards import Rewards


def test_the_trapezoid_falls_to_nothing_over_d_frames():
    envelope = Rewards(d=4, a_max=2).envelope(torch.tensor([0, 0, 0, 0, 0, 1, 1, 0, 0]))
    assert envelope.tolist() == [0, 0, 0.5, 1, 1.5, 2, 2, 1.5, 1]


def test_overlapping_trapezoids_give_their_maximum_and_not_their_sum():
    envelope = Rewards(d=4, a_max=1).envelope(torch.tensor([1, 0, 0, 0, 0, 1]))
    assert envelope.tolist() == [1, 0.75, 0.5, 0.5, 0.75, 1]


def test_the_frame_reward_pays_on_the_envelope_and_fines_off_it():
    actions = torch.tensor([[1.0, 1, 1, 1, 1], [0, 0, 1, 1, 0], [1, 0, 0, 0, 0], [0, 0, 0, 0, 0]])
    rewards = Rewards(d=2, a_max=1).frame(actions, torch.tensor([0, 0, 0, 1, 0]))
    assert rewards.tolist() == pytest.approx([(-1 - 1 + 0.5 + 1 + 0.5) / 5, 1.5 / 5, -1 / 5, 0])


def test_with_no_run_every_pick_is_fined_but_an_unsure_one():
    assert Rewards().frame(torch.ones(1, 4), torch.tensor([0, 0, -1, -1])).tolist() == [-1]


def test_the_video_reward_is_cubic():
    assert Rewards.video(torch.tensor([0.8, 1.0]), passes=True).tolist() == pytest.approx([-0.008, 0])
    assert Rewards.video(torch.tensor([0.8]), passes=False).tolist() == pytest.approx([-0.512])


def test_the_papers_measures():
    rates = metrics.rates(np.array([1, 1, 1, 0, 0], bool), np.array([0.9, 0.6, 0.3, 0.7, 0.1]))
    assert list(rates.values()) == pytest.approx([3 / 5, 2 / 3, 1 / 2, 2 / 3, 2 / 3, 4 / 6])


def test_delong_against_a_case_worked_by_hand():
    # Placements differ by (0, 0.5) for the positives and (0.5, 0) for the negatives: z = 0.25 / sqrt(0.125).
    truth = np.array([1, 1, 0, 0], bool)
    assert metrics.delong(truth, np.array([4, 3, 2, 1]), np.array([4, 2, 3, 1])) == pytest.approx(0.4795, abs=1e-4)


def test_intervals_count_patients_and_not_frames():
    truth, scores = np.ones(400, bool), np.repeat([0.9, 0.9, 0.9, 0.1], 100)
    by_frame = metrics.intervals(truth, scores, np.arange(400))["sensitivity"]
    by_patient = metrics.intervals(truth, scores, np.arange(400) // 100)["sensitivity"]
    assert by_patient[0] < 0.55 < 0.68 < by_frame[0] < 0.75 < by_frame[1]
