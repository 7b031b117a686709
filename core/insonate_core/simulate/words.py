"""The names that operators and scanners give vessels."""

from insonate_core.simulate.anatomy import Subject
from insonate_core.simulate.chance import Rng, pick

_UMBILICAL = "Umb", "UMB A", "Umb. Art", "A. ombilicale", "Nabelarterie", "ART UMBILICAL", "CORD", "Cordón"
_NAMES = {
    Subject.FREE_LOOP: _UMBILICAL,
    Subject.INSERTION: _UMBILICAL,
    Subject.BLADDER: _UMBILICAL,
    Subject.UTERINE: ("Rt Ut", "LT UT A", "RT UTERINE", "A. uterina", "Utérine G"),
    Subject.CEREBRAL: ("MCA", "Rt MCA", "ACM", "A. cerebri media"),
    Subject.TISSUE_VESSELS: ("DV", "Ductus V", "PORTAL VEIN"),
    Subject.PERFUSION: ("RT KIDNEY", "SPLEEN", "THYROID"),
    Subject.LARGE_VESSEL: ("LT CCA", "AORTA"),
}
NOTES = "LONG", "TRV", "SAG LT MID", "TWIN A"


def vessel_name(rng: Rng, subject: Subject) -> str:
    return pick(rng, *_NAMES.get(subject, NOTES))
