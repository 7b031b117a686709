"""Reference ranges for the umbilical artery's pulsatility index."""

import math
from dataclasses import dataclass
from statistics import NormalDist

from insonate_core.terms import Chart

TITLES = {Chart.INTERGROWTH: "INTERGROWTH-21st", Chart.FMF: "Fetal Medicine Foundation"}
DAYS = {Chart.INTERGROWTH: range(24 * 7, 40 * 7 + 1), Chart.FMF: range(140, 294)}
_SKEW = -0.0768617


def _middle_and_spread(chart: Chart, days: float) -> tuple[float, float]:
    if chart is Chart.FMF:  # Ciobanu et al. 2019; the spread is of log10 PI
        return 1.64737123 - 0.003004566 * days, 0.0871259 - 2.93587139e-4 * days + 9.35493584e-7 * days**2
    weeks = days / 7  # Drukker et al. 2020
    middle = 1.02944 + 77.7456 / weeks**2 - 0.000004455 * weeks**3
    return middle, -0.00645693 + (254.885 * math.log(weeks) - 715.949) / weeks**2


def pi_at(chart: Chart, days: float, centile: float) -> float:
    (middle, spread), z = _middle_and_spread(chart, days), NormalDist().inv_cdf(centile / 100)
    return middle * 10 ** (z * spread) if chart is Chart.FMF else middle + spread * math.log1p(_SKEW * z) / _SKEW


@dataclass(frozen=True)
class Centile:
    chart: Chart
    gestation_days: int
    pi: float

    @property
    def value(self) -> float | None:
        """From 0 to 100; None outside the chart's range."""
        if self.gestation_days not in DAYS[self.chart]:
            return None
        middle, spread = _middle_and_spread(self.chart, self.gestation_days)
        if self.chart is Chart.FMF:
            return 100 * NormalDist().cdf(math.log10(max(self.pi, 1e-6) / middle) / spread)
        return 100 * NormalDist().cdf(math.expm1(_SKEW * (self.pi - middle) / spread) / _SKEW)
