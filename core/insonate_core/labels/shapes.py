"""Sites as LabelMe shapes: a rectangle, and a separate line over it for the vessel's direction."""

import math
from collections import defaultdict
from typing import Annotated, Any

import msgspec
import numpy as np

from insonate_core.geometry import Box, axis_deg, unit
from insonate_core.labels.model import Origin, Site

type Raw = dict[str, Any]
Coordinate = Annotated[float, msgspec.Meta(ge=-1e7, le=1e7)]
FrameNumber = Annotated[int, msgspec.Meta(ge=0)]

_NAMES = {Origin.REJECTED: "rejected", Origin.DISMISSED: "dismissed"}


class _Ours(msgspec.Struct):
    frame: FrameNumber = 0
    origin: Origin = Origin.DRAWN


class _Shape(msgspec.Struct):
    points: list[tuple[Coordinate, Coordinate]]
    label: str | None = None
    shape_type: str | None = None
    group_id: int | str | None = None
    insonate: _Ours = msgspec.field(default_factory=_Ours)

    @property
    def box(self) -> Box:
        return Box.bounding(np.array(self.points))

    @property
    def angle_deg(self) -> float:
        """Of a line, or along an oriented rectangle."""
        sides = np.diff(self.points[:3], axis=0)
        return round(axis_deg(*max(sides, key=lambda side: math.hypot(*side))), 2) % 180

    @property
    def origin(self) -> Origin:
        """The label's name decides what is rejected, since that is what other programs let people edit."""
        named = {name: origin for origin, name in _NAMES.items()}.get(self.label or "")
        return named or (Origin.DRAWN if self.insonate.origin in _NAMES else self.insonate.origin)


def read_shapes(raws: list[Raw]) -> tuple[dict[int, list[Site]], list[Raw]]:
    """The sites on each frame, and the shapes that are none of ours."""
    shapes = msgspec.convert(raws, list[_Shape], strict=False)
    kinds = "rectangle", "oriented_rectangle", "rotation"
    boxes = [i for i, shape in enumerate(shapes) if shape.shape_type in kinds and len(shape.points) in (2, 4)]
    lines = [i for i, s in enumerate(shapes) if s.shape_type in ("line", "linestrip") and len(set(s.points)) == 2]
    line_of: dict[int, int] = {}
    for _, box, line in sorted((gap, b, n) for b in boxes for n in lines if (gap := _gap(shapes[b], shapes[n])) < 1):
        if box not in line_of and line not in line_of.values():
            line_of[box] = line
    sites = defaultdict(list)
    for index in boxes:
        shape, parts = shapes[index], [index, *([line_of[index]] if index in line_of else [])]
        angle = shapes[parts[-1]].angle_deg if index in line_of or shape.shape_type != "rectangle" else None
        sites[shape.insonate.frame].append(Site(shape.box, angle, shape.origin, tuple(raws[part] for part in parts)))
    used = {*boxes, *line_of.values()}
    return sites, [raw for index, raw in enumerate(raws) if index not in used]


def _gap(rectangle: _Shape, line: _Shape) -> float:
    """Under 1 where the line may be this rectangle's, and the less the likelier."""
    if rectangle.insonate.frame != line.insonate.frame:
        return math.inf
    box, (start, end) = rectangle.box, np.array(line.points)[[0, -1]]
    along = np.clip((box.centre - start) @ (end - start) / max(((end - start) ** 2).sum(), 1e-9), 0, 1)
    reach = max(math.hypot(box.width, box.height) / 2, 1)
    gap = (math.dist(start + along * (end - start), box.centre) + 0.1 * math.dist(line.box.centre, box.centre)) / reach
    grouped = rectangle.group_id is not None and rectangle.group_id == line.group_id
    return gap - 1 if grouped and gap < 2 else gap


def site_shapes(site: Site, frame: int, group: int) -> list[Raw]:
    if site.shapes and read_shapes(list(site.shapes))[0].get(frame) == [site]:
        return list(site.shapes)
    old, ours = [*site.shapes, {}, {}], {"frame": frame, "origin": site.origin.value}
    name = _NAMES.get(site.origin) or next((n for n in [old[0].get("label")] if n and n not in _NAMES.values()), "gate")
    fresh: Raw = {"label": "vessel", "group_id": old[0].get("group_id", group), "description": "", "flags": {}}
    corners = [list(site.box[:2]), list(site.box[2:])]
    shapes = [fresh | old[0] | {"label": name, "shape_type": "rectangle", "points": corners, "insonate": ours}]
    if site.vessel_deg is not None:
        reach = unit(site.vessel_deg) * max(site.box.width, site.box.height, 4) * 0.7
        ends = [(site.box.centre - reach).tolist(), (site.box.centre + reach).tolist()]
        shapes.append(fresh | old[1] | {"shape_type": "line", "points": ends, "insonate": ours})
    return shapes
