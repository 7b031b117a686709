"""Evaluations as rows of words, for the terminal and the window."""

from typing import Any

type Result = dict[str, Any]

_BRAIN = {"accuracy": "accuracy", "sensitivity": "sensitivity", "specificity": "specificity", "precision": "precision"}
_BRAIN |= {"f1": "F1", "auc": "AUC"}


def share(value: float | None) -> str:
    return "–" if value is None else f"{value:.1%}"


def degrees(value: float | None) -> str:
    return "–" if value is None else f"{value:.1f}°"


def _with_interval(measure: Result) -> str:
    bounds = "" if measure["low"] is None else f" ({measure['low'] * 100:.0f} to {measure['high'] * 100:.0f})"
    return share(measure["value"]) + bounds


def rows(result: Result) -> dict[str, str]:
    if "curve" not in result:
        table = {}
        for level in ("frames", "videos"):
            table[f"Labelled {level}"] = str(result[level]["cases"])
            table |= {
                f"{level[:-1].capitalize()} {words}": _with_interval(result[level][n]) for n, words in _BRAIN.items()
            }
        return table
    table = {
        "Labelled sites": str(result["sites"]),
        "Sites found within 10 px": share(result["sensitivity"]),
        "Angle error at those": degrees(result["angle_error"]),
        "Rejected places still suggested": share(result["rejected_suggested"]),
        "Reviewed images with all suggestions accepted": f"{share(result['acceptance'])} of {result['reviewed']}",
    }
    if "folds" in result:
        table["SD over folds"] = f"{share(result['sensitivity_sd'])}, {degrees(result['angle_error_sd'])}"
    return table
