"""Figures, drawn with matplotlib only when a writer asks for one. Their words come from the templates."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from agreeport.document.model import Picture

_FOREST_ROW = 0.15  # inches


def picture(kind: str, content: Mapping[str, Any]) -> Picture:
    width, height = _size(kind, content)

    @cache
    def draw(format: str) -> bytes:
        from agreeport.figures.canvas import drawn

        return drawn(kind, content, (width, height), format)

    return Picture(width, height, draw)


def _size(kind: str, content: Mapping[str, Any]) -> tuple[float, float]:
    if kind == "forest":
        rows = len(content["estimates"])
        return 6.5, round(1.3 + rows * max(_FOREST_ROW - 0.012, min(0.32, 5 / rows)), 2)
    if kind == "heatmap":
        k = len(content["levels"])
        return (4.5, 3.6) if k < 4 else (5.5, 4.6) if k < 7 else (6.5, 5.8)
    return {"agreement_chart": (6.0, 5.6), "bland_altman": (6.5, 4.0), "precision": (6.0, 3.6)}[kind]
