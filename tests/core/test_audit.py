import csv
import os

import numpy as np
import pytest

from files import crash_or_hang, write_picture
from insonate_core import InsonateError, Labels
from insonate_core.audit.run import Cancelled, audit
from insonate_core.audit.summary import Rate, summarise
from insonate_core.audit.workers import CRASHED, in_parallel
from insonate_core.labels.store import LabelFile
from insonate_core.reports.spreadsheet import csv_bytes


def rows(out):
    with (out / "results.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_cancel_resume_and_update(tmp_path):
    folder, out, seen = tmp_path / "archive", tmp_path / "archive" / "audit", []
    (folder / "deep" / "er").mkdir(parents=True)
    paths = [write_picture(folder / "deep" / "er" / f"{n}.png", np.full((80, 80), n, np.uint8)) for n in range(6)]
    (folder / "letter.txt").write_text("no scan"), (folder / "broken.dcm").write_text("no scan either")
    with pytest.raises(Cancelled):
        audit(folder, out, cores=1, progress=seen.append, stopped=lambda: len(seen) > 3)

    def assessed():
        audit(folder, out, cores=1, progress=seen.append)
        return seen[-1].of

    assert assessed() == 4
    assert [(row["id"], bool(row["error"])) for row in rows(out)] == [("scan-000001", True)] + [
        (f"scan-{n:06}", False) for n in range(3, 9)
    ]
    assert assessed() == 0
    LabelFile(paths[0]).save(Labels(passes=True))
    os.utime(paths[1], (0, 0))
    paths[2].unlink()
    assert assessed() == 2
    assert [row["brain"] for row in rows(out)] == ["", "pass", *["unknown"] * 4]
    with pytest.raises(InsonateError, match="another archive"):
        audit(folder / "deep", out)


def test_someone_elses_results_are_not_written_over(tmp_path):
    (tmp_path / "results.csv").write_text("mine")
    with pytest.raises(InsonateError, match="not from an audit"):
        audit(tmp_path, tmp_path)


def test_a_crash_or_a_hang_costs_only_its_own_row():
    names = ["crash", "one", "hang", "two"]
    found = dict(in_parallel(crash_or_hang, enumerate(names), 2, lambda: False, hang_s=3))
    assert found == {0: CRASHED, 1: {"exam": "one"}, 2: CRASHED, 3: {"exam": "two"}}


def test_formulas_stay_text_and_numbers_stay_numbers():
    content = csv_bytes([["=1+1", "+x", "-x", "@x", " =x", "Zoë", -1.5, None]])
    assert content.decode() == "\ufeff'=1+1,'+x,'-x,'@x,' =x,Zoë,-1.5,\r\n"


def test_wilsons_interval_leaves_unknowns_out():
    assert Rate(8, 2, 50).share == 0.8
    assert Rate(8, 2, 50).interval == pytest.approx((0.490, 0.943), abs=0.001)
    assert Rate(0, 0, 3).interval is None


def test_other_vessels_stay_out_of_the_rates():
    cord = {"exam": "doppler", "site": "pass", "range": "fail", "angle": "unknown", "month": "2026-03", "pi": 1.0}
    summary = summarise([cord, cord | {"month": ""}, cord | {"vessel": "uterine", "site": "fail"}], 0)
    assert (summary.rate("site"), summary.rate("angle"), summary.worst) == (Rate(2, 0, 0), Rate(0, 0, 2), "range")
    assert (summary.members("month"), summary.rate("range", "month", "2026-03")) == (["2026-03", ""], Rate(0, 1, 0))
    assert summary.counts["pi", 5] == 2
