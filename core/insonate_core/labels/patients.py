"""A key that tells patients apart without telling who they are."""

import hmac
import secrets
from contextlib import suppress

from insonate_core.folders import data_folder, write_atomically


def patient_key(patient_id: str | None) -> str | None:
    """Keyed with a secret that stays on this computer, since hospital numbers are few enough to try them all."""
    if patient_id:
        with suppress(OSError):
            if not (secret := data_folder() / "patient-key.secret").exists():
                secret.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(secret, secrets.token_bytes(32))
            return hmac.digest(secret.read_bytes(), patient_id.encode(), "sha256").hex()[:16]
    return None
