import numpy as np
import pytest

from insonate_core import InsonateError, Labels
from insonate_core.assessment.doppler import Observation
from insonate_core.geometry import Box
from insonate_core.gestation import parse_gestation
from insonate_core.screen.layout import Strip
from insonate_core.screen.text.axes import read_axis
from insonate_core.screen.text.clock import time_scale
from insonate_core.screen.text.findings import Word
from insonate_core.screen.text.reading import understand
from insonate_core.simulate.pulses import Pulse
from insonate_core.simulate.screens import simulate_screen
from insonate_core.simulate.spectra import SpectrumSettings
from insonate_core.spectrum.centiles import Centile, pi_at
from insonate_core.terms import Chart, Measure, Vessel

STRIP, BLANK = Strip(Box(50, 100, 650, 400), baseline=300), np.zeros((440, 720, 3), np.uint8)


def screen_with(*lines):
    """A tab parts the words of a line."""
    cells = ((row, column, text) for row, line in enumerate(lines) for column, text in enumerate(line.split("\t")))
    return understand([Word(text, Box.around((100 * column, 20 * row), 60, 14)) for row, column, text in cells])


@pytest.mark.parametrize(
    ("lines", "vessel"),
    [
        *(([name], Vessel.UMBILICAL) for name in ("Umb-PS", "UMB A", "A. ombilicale", "Nabelarterie", "Cordón")),
        *(([name], Vessel.UTERINE) for name in ("Rt Ut-PI", "LtUt-RI", "Utérine G", "UtA", "Lt UA")),
        *(([name], Vessel.CEREBRAL) for name in ("Rt MCA-PS", "ACM", "A. cerebri media")),
        *(([name], Vessel.DUCTUS) for name in ("DV-S", "Ductus venosus", "Duct. Ven.")),
        *(([name], Vessel.OTHER) for name in ("Umb V", "Umbilical vein", "Nabelvene", "LT CCA", "RIGHT PORTAL VEIN")),
        *(([name], None) for name in ("Auto", "Record", "Number", "Output", "UT Medical Center", "Qual norm")),
        (["MCA", "Umb-PI\t1.02"], Vessel.UMBILICAL),
        (["MCA", "DV", "2D", "Umbilical A", "PSV\t41.2 cm/s", "PI\t1.02"], Vessel.UMBILICAL),
        (["UT Southwestern"], None),
        (["MCA-PI\t1.80", "Umb-PI\t1.02"], None),
    ],
)
def test_vessel_names(lines, vessel):
    assert screen_with(*lines).vessel is vessel


@pytest.mark.parametrize("label", ["Cord Ins", "Cord lns", "CORD INSERTION", "PCI", "Inserción", "Nabelschnuransatz"])
def test_a_cord_insertion_is_told_from_a_cord(label):
    assert screen_with(label).insertion
    assert not screen_with("Cord", "Umb-PI\t1.02", "Instituto").insertion


def test_printed_results_age_and_wall_filter():
    text = screen_with(
        "Umb-PS\t-0.42 m/s", "Umb-Pl\t1,06", "RI 0.6", "FHR 141bpm", "WMF 120 Hz", "GA(LMP)=32w4d", "Jane"
    )
    assert text.results == {Measure.PSV: pytest.approx(42), Measure.PI: 1.06, Measure.HEART_RATE: 141}
    assert (text.gestation_days, text.wall_filter_hz) == (228, 120)
    assert "jane" not in str(vars(text)).lower()


def axis(*texts, strip=STRIP):
    words = [Word(text, Box.around((675, 150.5 + 50 * row), 26, 14)) for row, text in enumerate(texts)]
    return read_axis(BLANK, strip, words)


@pytest.mark.parametrize(
    ("texts", "per_px"),
    [
        (("60", "40", "20", "cm/s", "-20"), 0.4),
        (("-60", "-40", "-20", "0", "20"), 0.4),
        (("80", "40", "20", "cm/s", "-20"), 0.4),
        (("0.6", "0.4", "0.2", "m/s", "-0.2"), 0.4),
        (("3", "2", "1", "khz", "-1"), None),
    ],
)
def test_the_velocity_scale_survives_a_misread_digit(texts, per_px):
    assert axis(*texts).cm_s_per_px == pytest.approx(per_px)


def test_the_axis_places_a_hidden_baseline_and_scattered_numbers_give_nothing():
    assert axis("60", "40", "20", "cm/s", "-20", strip=Strip(STRIP.box, 330, sure=False)).zero == pytest.approx(300)
    assert axis("17", "90", "33", "51", "72") is None


@pytest.mark.parametrize(
    ("pitch", "large_every", "second_px"), [(75, 2, 150), (30, 5, 150), (150, 1, 150), (75, 1, None)]
)
def test_the_largest_time_marks_are_seconds_unless_that_is_in_doubt(pitch, large_every, second_px):
    image = BLANK.copy()
    for index, x in enumerate(range(60, 650, pitch)):
        image[397 if index % large_every else 393 : 400, x : x + 2] = 220
    assert time_scale(image, STRIP.box, (), beat_px=64) == (second_px and pytest.approx(1 / second_px, rel=0.01))


def test_velocities_on_whole_screens_are_right_or_absent():
    found = []
    for seed in range(4):
        observation = Observation(simulate_screen(seed, pulse=Pulse(), spectrum=SpectrumSettings()).image)
        found.append(observation.judge(Labels(), 0, observation.text).spectrum.means)
    for measure, truth in ((Measure.PSV, 42), (Measure.HEART_RATE, 140)):
        values = [means[measure] for means in found if measure in means]
        assert len(values) >= 2
        assert values == pytest.approx([truth] * len(values), rel=0.05)


@pytest.mark.parametrize(
    ("text", "days"), [("32+4", 228), ("32w4d", 228), (" 32W 4D ", 228), ("32w+4", 228), ("32", 224)]
)
def test_gestational_age(text, days):
    assert parse_gestation(text) == days


@pytest.mark.parametrize("text", ["", "32.4", "32+7", "324", "50+0"])
def test_an_ambiguous_age_is_refused(text):
    with pytest.raises(InsonateError, match="weeks and days"):
        parse_gestation(text)


@pytest.mark.parametrize(
    ("chart", "days", "published"),
    [
        (Chart.INTERGROWTH, 24 * 7, (0.86, 1.10, 1.38)),
        (Chart.INTERGROWTH, 32 * 7, (0.72, 0.96, 1.24)),
        (Chart.INTERGROWTH, 40 * 7, (0.59, 0.79, 1.03)),
        (Chart.FMF, 227, (0.744, 0.965, 1.252)),
    ],
)
def test_the_charts_give_their_published_centiles(chart, days, published):
    values = [pi_at(chart, days, centile) for centile in (5, 50, 95)]
    assert values == pytest.approx(published, abs=0.006)
    assert [Centile(chart, days, pi).value for pi in values] == pytest.approx([5, 50, 95])
    assert Centile(chart, 19 * 7, 1).value is None
