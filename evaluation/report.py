"""One self-contained HTML page: the tables, their charts and some translations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from ..core.atomic import replacing
from . import plots
from .analyses import Comparison, Row

_SAMPLES = 6
_SHARES = ("name_accuracy", "baseline_accuracy", "false_insertions", "similarity", "coverage_")
_HEADINGS = {
    "bleu": "BLEU",
    "chrf": "chrF",
    "dev_bleu": "dev BLEU",
    "pair_distance": "δ",
    "context_distance": "λ",
    "repeat": "n",
    "lines_with": "lines with K−D",
    "bleu_with": "BLEU",
    "lines_without": "lines without",
    "bleu_without": "BLEU",
}


@dataclass(frozen=True)
class Sweep:
    """The dev scores of several values of one setting."""

    setting: str
    """The key in `rows` of what was varied."""
    rows: Sequence[Row]
    """One for each value, with its `dev_bleu`."""
    chosen: int


def write_report(
    path: Path,
    title: str,
    facts: Mapping[str, Any],
    comparison: Comparison,
    scores: Sequence[Row],
    sweeps: Sequence[Sweep] = (),
) -> None:
    """Write the page. `scores` is `comparison.scores()`, passed in because it is slow to compute."""
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(heading=_heading, cell=_cell, columns=_columns)
    page = environment.from_string(Path(__file__).with_suffix(".html").read_text("utf-8")).render(
        title=title,
        facts=facts,
        language=comparison.language,
        sets=[_scored(name, list(rows)) for name, rows in groupby(scores, key=lambda row: row["set"])],
        signatures=[scores[0][key] for key in ("bleu_signature", "chrf_signature")] if scores else [],
        unseen=comparison.bleu_by_unseen(),
        kinds=comparison.accuracy_by_kind(),
        coverage=comparison.coverage(),
        systems=[{"model": trial.system, **trial.details} for trial in comparison.trials if trial.details],
        sweeps=[(sweep, _sweep_chart(sweep)) for sweep in sweeps],
        samples=_samples(comparison),
    )
    with replacing(path) as scratch:
        scratch.write_text(page, encoding="utf-8")


def _scored(name: str, rows: Sequence[Row]) -> tuple[str, Sequence[Row], str]:
    by_names = rows[0]["name_accuracy"] is not None
    values = [100 * row["name_accuracy"] if by_names else row["bleu"] for row in rows]
    labels = [row["model"] for row in rows]
    best = [value == max(values) for value in values]
    shown = [{k: v for k, v in row.items() if k != "set" and "signature" not in k} for row in rows]
    return name, shown, plots.bars("Name accuracy, %" if by_names else "BLEU", labels, values, best)


def _sweep_chart(sweep: Sweep) -> str:
    # There is no λ where no pair has a seed to borrow from.
    points = [(row[sweep.setting] or 0, row["dev_bleu"]) for row in sweep.rows]
    return plots.curve(_heading(sweep.setting), "dev BLEU", points, sweep.chosen)


def _samples(comparison: Comparison) -> list[Row]:
    """Take evenly spaced lines of the last set, so that the samples are not chosen for their quality."""
    samples = []
    for test in comparison.benchmarks[-1:]:
        for line in range(len(test.sources))[:: max(1, len(test.sources) // _SAMPLES)][:_SAMPLES]:
            outputs = [(trial.system, trial.outputs[test.title].lines[line]) for trial in comparison.trials]
            name = test.names[line][1] if test.names else ""
            samples.append(
                {
                    "source": test.sources[line],
                    "name": name,
                    "lines": [("reference", test.references[line]), *outputs],
                }
            )
    return samples


def _columns(rows: Sequence[Row]) -> list[str]:
    return list(
        dict.fromkeys(key for row in rows for key in row if any(r.get(key) is not None for r in rows))
    )


def _heading(key: str) -> str:
    if key.startswith("coverage_"):
        return f"{key.removeprefix('coverage_')}-grams"
    return _HEADINGS.get(key, key.replace("_", " "))


def _cell(value: Any, key: str) -> str:
    if value is None:
        return "–"
    if key.startswith(_SHARES):
        return f"{value:.1%}"
    if isinstance(value, float):
        return f"{value:.2f}" if "bleu" in key or key == "chrf" else f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else str(value)
