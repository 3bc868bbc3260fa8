"""The report's charts, as SVG text."""

import io
from collections.abc import Sequence

import matplotlib
from matplotlib.figure import Figure

_PLAIN = "#9aa5b1"
_MARKED = "#1f6feb"


def bars(title: str, labels: Sequence[str], values: Sequence[float], marked: Sequence[bool]) -> str:
    figure = Figure(figsize=(5, 0.7 + 0.28 * len(labels)), layout="constrained")
    axes = figure.subplots()
    drawn = axes.barh(labels, values, color=[_MARKED if mark else _PLAIN for mark in marked])
    axes.bar_label(drawn, fmt="%.1f", padding=3)
    axes.margins(x=0.12)
    axes.set_title(title, loc="left")
    axes.set_xticks([])
    axes.invert_yaxis()
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    return _svg(figure)


def curve(setting: str, measure: str, points: Sequence[tuple[float, float]], chosen: int) -> str:
    figure = Figure(figsize=(3.3, 2.3), layout="constrained")
    axes = figure.subplots()
    axes.plot(*zip(*sorted(points), strict=True), "o-", color=_PLAIN)
    axes.plot(*points[chosen], "o", color=_MARKED, markersize=9)
    axes.set(xlabel=setting, ylabel=measure)
    axes.spines[["top", "right"]].set_visible(False)
    return _svg(figure)


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "exonym"}):
        figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return "<svg" + text.getvalue().partition("<svg")[2]
