"""Keeping the patient's name out of text that leaves the program."""

import re
from dataclasses import replace

from insonate_core.assessment.results import DopplerFrame
from insonate_core.scans.scan import Details


def anonymous(text: str, details: Details) -> str:
    """A note, or a tag that staff fill in, may repeat who the patient is."""
    secrets = {*details.patient_name.split(), details.patient_id, details.birth_date}
    pattern = "|".join(re.escape(word) for word in sorted(secrets, key=len, reverse=True) if len(word) > 2)
    return re.sub(rf"(?<![^\W_])(?:{pattern})(?![^\W_])", "[patient]", text, flags=re.IGNORECASE) if pattern else text


def without_names(frame: DopplerFrame, details: Details) -> DopplerFrame:
    """Only what a user wrote can hold a name."""
    criteria = {
        c: replace(v, reason=anonymous(v.reason, details)) if v.overruled else v for c, v in frame.criteria.items()
    }
    findings = tuple(replace(finding, detail=anonymous(finding.detail, details)) for finding in frame.findings)
    return replace(frame, criteria=criteria, findings=findings)
