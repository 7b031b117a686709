"""The names of vessels, as scanners and operators shorten and translate them."""

import re
from collections.abc import Iterable

from insonate_core.terms import Vessel

_SIDE = r"(?:rt?|lt?|right|left|re|li)[ .\-]*"
# In lower case without accents. The first that fits a line wins, so the umbilical vein comes before the artery.
_NAMES = (
    (Vessel.DUCTUS, r"dv|duct\w*\.? ?v\w*|ductus(?! ?a)|ducto|arantius|静脉导管"),
    (Vessel.OTHER, r"uv|umb\w*\.? ?v(?:ein|ene)?|v\. ?[uo]mb\w*|veine?|vena|veia|\w*vene|脐静脉"),
    (Vessel.UTERINE, rf"(?:{_SIDE})?(?:ut(?: ?a|art)?|uterin\w*)|{_SIDE}ua|a\.? ?ut|маточн\w*|子宫动脉"),
    (Vessel.CEREBRAL, rf"(?:{_SIDE})?(?:mca|acm|cerebr\w+)|сма|大脑中动脉"),
    (Vessel.UMBILICAL, r"u(?:m|rn)b(?:a|art|il\w*)?|omb(?:il\w*|el\w*)?|ua|cord(?:on|ao|one)?|nabel\w*|пупо\w+|脐动脉"),
    (
        Vessel.OTHER,
        rf"(?:{_SIDE})?(?:cca|ica|eca|carotid\w*|vertebral|aorta|portal|hepatic|renal|kidney|liver|spleen|testi\w+"
        r"|scrot\w+|thyroid|breast|ovary|ovarian|femoral|popliteal|adult (?:heart|echo)|ductus ?a\w*)",
    ),
)
_PATTERNS = [(vessel, re.compile(rf"(?<![a-z])(?:{name})(?![a-z])")) for vessel, name in _NAMES]
_PLACE = re.compile(r"hosp|klini|clini|univ|cent(?:er|re|ro)|medic|health|\b(?:ut|ua|uv|dv) (?!arter|doppler)[a-z]{6}")
_INSERTION = re.compile(
    r"(?<![a-z])(?:(?:cord|umb|abd|plac)[a-z]*[ .]*[il1]ns|pci|[il1]nser[tcz]\w*|\w*schnuransatz)(?![a-z])"
)


def names_insertion(lines: Iterable[str]) -> bool:
    """Whether the operator has marked where the cord meets the fetus or the placenta."""
    return any(_INSERTION.search(line) for line in lines)


def vessels_in(lines: Iterable[str]) -> frozenset[Vessel]:
    """A hospital's initials are not a vessel's, so lines that name a place are passed over."""
    found = (
        next((vessel for vessel, pattern in _PATTERNS if pattern.search(line)), None)
        for line in lines
        if not _PLACE.search(line)
    )
    return frozenset(filter(None, found))
