"""Simulated screens, written as a labelled folder."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import PIL.Image

from insonate_core.errors import InsonateError
from insonate_core.geometry import Box, point_of
from insonate_core.labels.format import Document, serialise
from insonate_core.labels.model import Labels, Origin, Site
from insonate_core.regions import regions
from insonate_core.simulate.anatomy import Subject
from insonate_core.simulate.colour import FlowTruth
from insonate_core.simulate.screens import simulate_screen
from insonate_core.terms import Under

_MOST_SITES = 3


def true_labels(flow: FlowTruth) -> Labels:
    """As a careful person would label it: the clearest sites, and the largest vessels that are not cord rejected."""
    sites = [Site(site.box, round(site.vessel_deg, 2) % 180, Origin.SIMULATED) for site in flow.sites[:_MOST_SITES]]
    for region in sorted(regions(flow.under == Under.OTHER_FLOW, 30), key=lambda region: -len(region.cells))[:2]:
        centre = point_of(flow.grid.to_frame(region.middle[::-1]))
        sites.append(Site(Box.around(centre, flow.grid.box.width / 8), None, Origin.REJECTED))
    return Labels(done=True).corrected(0, sites=tuple(sites))


def write_screens(folder: Path, count: int, seed: int, *, unfamiliar: bool = False) -> Iterator[Path]:
    """Yields each picture once it is written. Four in five show a free loop."""
    paths = [folder / f"simulated-{seed}-{index:05}.png" for index in range(count)]
    if taken := next((name for path in paths for name in (path, path.with_suffix(".json")) if name.exists()), None):
        raise InsonateError(f"{taken} exists already: choose another folder or seed.")
    for index, path in enumerate(paths):
        own_seed = int(np.random.default_rng([seed, index]).integers(10**9))
        screen = simulate_screen(own_seed, subject=None if index % 5 == 4 else Subject.FREE_LOOP, unfamiliar=unfamiliar)
        assert screen.view
        assert screen.view.flow
        picture = PIL.Image.fromarray(screen.image)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            picture.save(path, compress_level=1)
            document = Document(true_labels(screen.view.flow), path.name, picture.size)
            path.with_suffix(".json").write_bytes(serialise(document, edited_by="simulator"))
        except OSError as error:
            raise InsonateError(f"{path} cannot be written ({error.strerror}).") from error
        yield path
