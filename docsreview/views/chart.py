"""A line chart's geometry, in a square of 100 that the page stretches."""

import math
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple


class Point(NamedTuple):
    x: str
    y: str
    label: str


class Series(NamedTuple):
    key: str
    label: str
    points: list[Point]
    first: int
    last: int


class Chart(NamedTuple):
    series: list[Series]
    ticks: list[int]
    """From the top down."""
    dates: list[str]


def _round_step(highest: int) -> int:
    """Four such steps reach the highest value."""
    power: int = 10 ** max(0, math.floor(math.log10(max(highest, 1) / 4)))
    return next(factor * power for factor in (1, 2, 3, 5, 10) if 4 * factor * power >= highest)


def line_chart(history: Sequence[tuple[datetime, Mapping[str, int]]], labels: Mapping[str, str]) -> Chart:
    start, span = history[0][0], max(history[-1][0] - history[0][0], timedelta(seconds=1))
    step = _round_step(max(counts.get(key, 0) for _, counts in history for key in labels))
    series = []
    for key, label in labels.items():
        values = [counts.get(key, 0) for _, counts in history]
        points = [
            Point(
                f"{100 * (moment - start) / span:.2f}", f"{100 - 25 * value / step:.2f}", f"{moment:%F %R}: {value:,}"
            )
            for (moment, _), value in zip(history, values, strict=True)
        ]
        series.append(Series(key, label, points, values[0], values[-1]))
    pattern = "%-d %b" if span > timedelta(days=3) else "%-d %b, %R UTC"
    dates = [f"{start:{pattern}}", *([f"{start + span / 2:{pattern}}"] if span > timedelta(days=3) else []), "Now"]
    return Chart(series, [step * number for number in range(4, -1, -1)], dates)
