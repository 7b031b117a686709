"""Labels as LabelMe JSON, with our fields under the key `insonate`. `docs/labels.md` specifies the format."""

import json
from dataclasses import dataclass, field
from typing import Annotated, Literal

import msgspec

from insonate_core.errors import InsonateError
from insonate_core.geometry import Beam, FanBeam, ParallelBeam
from insonate_core.gestation import PLAUSIBLE_DAYS
from insonate_core.labels.model import Corrections, Labels, Overrule, Run
from insonate_core.labels.shapes import Coordinate, FrameNumber, Raw, read_shapes, site_shapes
from insonate_core.terms import Chart, Clarity, Criterion, Exam, Flow, Outcome, Plane, Quality, Vessel

FORMAT_VERSION = 1
MOST_SHAPES = 5000
_PerPixel = Annotated[float, msgspec.Meta(gt=0, le=1e4)]


class NotLabels(InsonateError):
    """Sound JSON that is some other program's."""


class _Frame(msgspec.Struct, omit_defaults=True):
    beam_origin: tuple[Coordinate, Coordinate] | None = None
    beam_direction: tuple[Coordinate, Coordinate] | None = None
    gate: tuple[Coordinate, Coordinate] | None = None
    vessel_angle: Annotated[float, msgspec.Meta(ge=0, le=180)] | None = None
    baseline: Coordinate | None = None
    axis_end: Coordinate | None = None
    added_waveforms: tuple[tuple[Coordinate, Coordinate], ...] = ()
    grades: tuple[tuple[Coordinate, Clarity | None], ...] = ()
    verdicts: dict[Criterion, Overrule[Outcome]] = {}
    flow: Overrule[Flow] | None = None
    vessel: Overrule[Vessel] | None = None
    averaged: tuple[tuple[Coordinate, bool], ...] = ()
    cm_s_per_px: _PerPixel | None = None
    s_per_px: _PerPixel | None = None


class _Run(msgspec.Struct, omit_defaults=True):
    first: FrameNumber
    last: FrameNumber
    quality: Literal["qualified", "unqualified", "unsure"]
    plane: Plane | None = None

    def __post_init__(self) -> None:
        if self.last < self.first:
            raise ValueError("a run ends before it starts")


class _Ours(msgspec.Struct, omit_defaults=True):
    format_version: int
    patient: str | None = None
    edited_by: str | None = None
    edited_at: str | None = None
    done: bool = False
    exam: Exam | None = None
    frames: dict[FrameNumber, _Frame] = {}
    runs: list[_Run] = []
    rating: Literal["pass", "fail"] | None = None
    gestation_days: Annotated[int, msgspec.Meta(ge=PLAUSIBLE_DAYS.start, lt=PLAUSIBLE_DAYS.stop)] | None = None
    chart: Chart = Chart.INTERGROWTH


class _File(msgspec.Struct):
    shapes: Annotated[list[Raw], msgspec.Meta(max_length=MOST_SHAPES)]
    imagePath: str | None = None
    imageWidth: int | None = None
    imageHeight: int | None = None
    insonate: Raw = msgspec.field(default_factory=lambda: {"format_version": FORMAT_VERSION})


@dataclass(frozen=True)
class Document:
    labels: Labels = field(default_factory=Labels)
    image_name: str = ""
    size: tuple[int, int] | None = None
    patient: str | None = None
    foreign: Raw = field(default_factory=dict)
    """The file as it was read, with only the shapes that are not sites. It is written back with the labels."""


def parse(content: bytes) -> Document:
    """Raises `InsonateError` with a phrase that follows the file's name."""
    try:
        raw = json.loads(content)
        if not isinstance(raw, dict) or not ("insonate" in raw or {"shapes", "imagePath"} <= raw.keys()):
            raise NotLabels("is not a label file")
        file = msgspec.convert(raw, _File, strict=False)  # other programs write 480.0
        if isinstance(version := file.insonate.get("format_version"), int) and version > FORMAT_VERSION:
            raise InsonateError("was saved by a newer version of Insonate")
        ours = msgspec.convert(file.insonate, _Ours, str_keys=True)
        sites, others = read_shapes(file.shapes)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InsonateError(f"is damaged ({error})") from error
    frames = {}
    for number in sorted({*ours.frames, *sites}):
        f = ours.frames.get(number, _Frame())
        beam: Beam | None = (
            FanBeam(f.beam_origin) if f.beam_origin else f.beam_direction and ParallelBeam(f.beam_direction)
        )
        placed = beam, f.gate, f.vessel_angle, f.baseline, f.axis_end, tuple(sites.get(number, ()))
        said = f.added_waveforms, f.grades, f.verdicts, f.flow, f.vessel
        frames[number] = Corrections(*placed, *said, f.averaged, f.cm_s_per_px, f.s_per_px)
    runs = tuple(Run(run.first, run.last, Quality[run.quality.upper()], run.plane) for run in ours.runs)
    passes = None if ours.rating is None else ours.rating == "pass"
    labels = Labels(frames, runs, passes, ours.exam, ours.done, ours.gestation_days, ours.chart)
    name = (file.imagePath or "").replace("\\", "/").rpartition("/")[2]
    size = (file.imageWidth, file.imageHeight) if file.imageWidth and file.imageHeight else None
    return Document(labels, name, size, ours.patient, raw | {"shapes": others})


def _frame(c: Corrections) -> _Frame:
    origin = c.beam.origin if isinstance(c.beam, FanBeam) else None
    direction = c.beam.direction if isinstance(c.beam, ParallelBeam) else None
    placed = origin, direction, c.gate, c.vessel_deg, c.baseline, c.axis_end
    said = c.added_waveforms, c.grades, dict(c.verdicts), c.flow, c.vessel
    return _Frame(*placed, *said, c.averaged, c.cm_s_per_px, c.s_per_px)


def serialise(document: Document, edited_by: str | None = None, edited_at: str | None = None) -> bytes:
    labels, (width, height) = document.labels, document.size or (None, None)
    sites = [(number, site) for number, frame in sorted(labels.frames.items()) for site in frame.sites]
    shapes = [shape for group, (number, site) in enumerate(sites, 1) for shape in site_shapes(site, number, group)]
    frames = {number: stored for number, frame in labels.frames.items() if (stored := _frame(frame)) != _Frame()}
    runs = [_Run(run.first, run.last, run.quality.name.lower(), run.plane) for run in labels.runs]  # type: ignore[arg-type]
    rating: Literal["pass", "fail"] | None = None if labels.passes is None else "pass" if labels.passes else "fail"
    ours = _Ours(FORMAT_VERSION, document.patient, edited_by, edited_at, labels.done, labels.exam, frames, runs, rating)
    ours.gestation_days, ours.chart = labels.gestation_days, labels.chart
    raw = {"version": "5.0.0", "flags": {}, **document.foreign}
    raw |= {"shapes": shapes + document.foreign.get("shapes", []), "imagePath": document.image_name, "imageData": None}
    raw |= {"imageHeight": height, "imageWidth": width, "insonate": ours}
    return json.dumps(msgspec.to_builtins(raw, enc_hook=float), indent=2).encode() + b"\n"
