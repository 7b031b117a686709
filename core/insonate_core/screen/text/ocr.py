"""Finding and reading words, with the models that RapidOCR ships."""

import math
from functools import cache
from importlib.resources import files
from typing import Any

import torch

from insonate_core.geometry import Box, Image, resized
from insonate_core.screen.layout import Strip
from insonate_core.screen.text.findings import ScreenText, Word
from insonate_core.screen.text.reading import understand

_SEARCH_PX = 800
_MOST_WORDS = 120  # a scanner shows half as many; a page of prose round a figure would take seconds


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    models = files("rapidocr") / "models"
    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_cls": False,
            # Named outright, since RapidOCR would otherwise download a model that it thinks is out of date.
            "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
            "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
            "Det.limit_type": "max",
            "Det.limit_side_len": _SEARCH_PX,
            "Det.box_thresh": 0.4,
            "Rec.rec_img_shape": [3, 48, 16],  # by default every word is padded to 320 px
            "Rec.rec_batch_num": 1,
            "EngineConfig.onnxruntime.intra_op_num_threads": torch.get_num_threads(),
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
        }
    )


def read_text(image: Image, strip: Strip | None) -> ScreenText:
    return understand(read_words(image, strip.box if strip else Box.of(image)))


def read_words(image: Image, near: Box, least_score: float = 0.6) -> list[Word]:
    """Past the limit, the words furthest from `near` go unread."""
    height, width, _ = image.shape
    scale = min(_SEARCH_PX / max(width, height), 2.5)
    found = _engine()(resized(image, width * scale, height * scale), use_det=True, use_rec=False).boxes
    boxes = [] if found is None else [Box.bounding(corners / scale).within(Box.of(image)) for corners in found]
    boxes = [box for box in boxes if 4 <= box.height < box.width * 2]
    boxes = sorted(boxes, key=lambda box: math.dist(box.centre, near.centre))[:_MOST_WORDS]
    if not boxes:
        return []
    read = _engine().recognize_txt([image[box.slices] for box in boxes])
    rows = zip(read.txts, read.scores, boxes, strict=True)
    return [Word(text.strip(), box) for text, score, box in rows if score >= least_score]
