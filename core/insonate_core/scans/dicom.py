"""DICOM stills and cines."""

import re
import warnings
from contextlib import ExitStack
from datetime import date
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pydicom
from pydicom import Dataset, uid
from pydicom.pixels.decoders.base import get_decoder
from pydicom.pixels.processing import apply_color_lut
from pydicom.pixels.utils import as_pixel_options

from insonate_core.errors import NotAScan, UnreadableScan
from insonate_core.geometry import Array, Box, Image, Point
from insonate_core.gestation import PLAUSIBLE_DAYS
from insonate_core.scans.scan import UNTIMED_FRAME_S, Details, Scan, StripRegion, as_bytes, check_size

_IMAGE, _M_MODE, _SPECTRUM = 1, 2, 3  # RegionSpatialFormat
_SECONDS, _CM_PER_S = 4, 7  # PhysicalUnitsXDirection and PhysicalUnitsYDirection

# Scanners bend the standard freely, and pydicom's remarks on that can quote a patient's details.
warnings.filterwarnings("ignore", module="pydicom")


class Dicom(Scan):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        with ExitStack() as stack:
            self._file = stack.enter_context(path.open("rb"))
            self.tags = tags = pydicom.dcmread(self._file, force=True, defer_size=1 << 18)
            if "PixelData" not in tags:
                if "Rows" not in tags and "Image" not in uid.UID(tags.get("SOPClassUID") or "Image").name:
                    raise NotAScan("The DICOM file is a report or an index, and holds no image.")
                raise UnreadableScan("The DICOM file holds no image, or is cut off before it.")
            self._syntax = _transfer_syntax(tags)
            try:
                self._decoder = get_decoder(self._syntax)
            except NotImplementedError:
                raise _undecodable(self._syntax) from None
            if not self._decoder.is_available:
                raise _undecodable(self._syntax)
            frames = int(tags.get("NumberOfFrames") or 1)
            check_size(tags.Columns, tags.Rows, frames)
            self.times_s = _times_s(tags, frames)
            self._options: dict[str, Any] = as_pixel_options(tags, pixel_keyword="PixelData", number_of_frames=frames)
            pixels: Any = tags.get_item("PixelData", keep_deferred=True)
            self._pixels_at, self._options["pixel_vr"] = pixels.value_tell, pixels.VR or "OW"
            self._palette = _palette(tags, self._syntax) if tags.PhotometricInterpretation == "PALETTE COLOR" else None
            regions = tags.get("SequenceOfUltrasoundRegions") or []
            spectra = [region for region in regions if region.get("RegionSpatialFormat") == _SPECTRUM]
            self.strip_region = _strip_region(spectra[0], _gate(spectra[0], regions)) if spectra else None
            self.gestation_days = _gestation_days(tags)
            self.m_mode = not spectra and any(region.get("RegionSpatialFormat") == _M_MODE for region in regions)
            self.details = _details(tags)
            stack.pop_all()

    def _decode(self, index: int) -> Image:
        self._file.seek(self._pixels_at)
        source = self.tags if self._syntax.is_deflated else self._file
        values = self._decoder.as_array(source, index=index, **self._options)[0]
        if self._palette is not None:
            return np.asarray(self._palette[values])
        if values.dtype != np.uint8 or self.tags.BitsStored != 8:
            values = as_bytes(values, self.tags.BitsStored)
        if self.tags.PhotometricInterpretation == "MONOCHROME1":
            values = 255 - values
        return cv2.cvtColor(values, cv2.COLOR_GRAY2RGB) if values.ndim == 2 else values

    def _release(self) -> None:
        self._file.close()


def _undecodable(syntax: uid.UID) -> UnreadableScan:
    name = "JPEG XL" if syntax.startswith("1.2.840.10008.1.2.4.11") else syntax.name
    return UnreadableScan(f"The DICOM image is compressed as {name}, which Insonate cannot decode.")


def _transfer_syntax(tags: Dataset) -> uid.UID:
    """Files without a preamble declare none, and are uncompressed."""
    implicit = uid.ImplicitVRLittleEndian if tags.original_encoding[0] else uid.ExplicitVRLittleEndian
    return uid.UID(tags.file_meta.get("TransferSyntaxUID") or implicit)


def _palette(tags: Dataset, syntax: uid.UID) -> Array:
    table = apply_color_lut(np.arange(2**tags.BitsStored, dtype=f"u{tags.BitsAllocated // 8}")[None], tags)[0, :, :3]
    if not syntax.is_little_endian and "RedPaletteColorLookupTableData" in tags:
        table = table.byteswap()  # pydicom reads plain palettes as little-endian, though not segmented ones
    return (table >> 8 if table.max() > 255 else table).astype(np.uint8)


def _times_s(tags: Dataset, frames: int) -> Array:
    steps_ms = np.atleast_1d(np.array(tags.get("FrameTimeVector") or [], float))
    if len(steps_ms) == frames and steps_ms[1:].sum() > 0:
        return np.asarray((np.cumsum(steps_ms) - steps_ms[0]) / 1000)
    rate = tags.get("CineRate") or tags.get("RecommendedDisplayFrameRate")
    step_s = float(tags.get("FrameTime") or 0) / 1000 or (1 / float(rate) if rate else UNTIMED_FRAME_S)
    return np.arange(frames) * step_s


def _details(tags: Dataset) -> Details:
    def text(*names: str) -> str:
        return " ".join(" ".join(str(tags.get(name) or "") for name in names).replace("^", " ").split())

    day = re.match(r"(\d{4})[.-]?(\d\d)", text("StudyDate") or text("ContentDate"))
    patient = map(text, ("PatientName", "PatientID", "PatientBirthDate", "StudyInstanceUID"))
    scanner = text("Manufacturer", "ManufacturerModelName", "StationName")
    operator = text("OperatorsName") or text("PerformingPhysicianName")
    name, number, born, study = patient
    return Details(name, number, born, study, f"{day[1]}-{day[2]}" if day else "", scanner, operator)


def _gestation_days(tags: Dataset) -> int | None:
    try:
        days = (date.fromisoformat(tags.get("StudyDate")) - date.fromisoformat(tags.get("LastMenstrualDate"))).days
    except TypeError, ValueError:
        return None
    return days if days in PLAUSIBLE_DAYS else None


def _gate(spectrum: Dataset, regions: list[Dataset]) -> Point | None:
    """It counts from the 2D region's reference pixel. The retired tags are unsigned, although it may be negative."""
    image = next((region for region in regions if region.get("RegionSpatialFormat") == _IMAGE), Dataset())
    place = []
    for axis in "XY":
        name = f"DopplerSampleVolume{axis}Position"
        offset = spectrum.get(name, spectrum.get(f"{name}Retired"))
        start, reference = image.get(f"RegionLocationMin{axis}0"), image.get(f"ReferencePixel{axis}0")
        if not all(isinstance(part, int) for part in (offset, start, reference)):
            return None
        place.append(float(start + reference + (offset + 2**31) % 2**32 - 2**31))
    return place[0], place[1]


def _strip_region(region: Dataset, gate: Point | None) -> StripRegion | None:
    corners = [region.get(f"RegionLocation{name}") for name in ("MinX0", "MinY0", "MaxX1", "MaxY1")]
    if None in corners:
        return None
    box, zero = Box(*corners), region.get("ReferencePixelY0")

    def step(axis: str, unit: int) -> float | None:
        declared = region.get(f"PhysicalUnits{axis}Direction") == unit
        return abs(region.get(f"PhysicalDelta{axis}") or 0) or None if declared else None

    return StripRegion(box, None if zero is None else box.y0 + zero, step("Y", _CM_PER_S), step("X", _SECONDS), gate)
