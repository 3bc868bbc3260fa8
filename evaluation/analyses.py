"""The tables that compare systems: their scores, and the analyses of Zhao et al. and Su et al."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import compress
from typing import Any

from .names import false_insertions, name_accuracy
from .scores import corpus_bleu, corpus_scores, p_value
from .trials import Benchmark, Trial

Row = dict[str, Any]


@dataclass(frozen=True)
class Comparison:
    """Several systems' results on the same test sets."""

    language: str
    """The target language."""
    benchmarks: Sequence[Benchmark]
    trials: Sequence[Trial]

    def scores(self) -> list[Row]:
        """Each system's scores on each set. `p` is for the difference in BLEU from the system's baseline."""
        rows = []
        for test, trial, lines, baseline in self._outputs():
            names = [target for _, target in test.names]
            rows.append(
                {
                    "set": test.title,
                    "model": trial.system,
                    "steps": trial.steps,
                    **asdict(corpus_scores(lines, test.references, self.language)),
                    "p": baseline and p_value(lines, baseline, test.references, self.language),
                    "name_accuracy": name_accuracy(lines, names) if names else None,
                    "false_insertions": false_insertions(trial.outputs[test.title].applied, test.references),
                }
            )
        return rows

    def bleu_by_unseen(self) -> list[Row]:
        """BLEU on the sentences with and without K−D entities."""
        rows = []
        for test, trial, lines, _ in self._outputs():
            if test.unseen and not test.names:
                rows.append({"set": test.title, "model": trial.system})
                for kind, chosen in (
                    ("with", test.unseen),
                    ("without", [not unseen for unseen in test.unseen]),
                ):
                    outputs, references = (list(compress(t, chosen)) for t in (lines, test.references))
                    rows[-1] |= {
                        f"lines_{kind}": sum(chosen),
                        f"bleu_{kind}": corpus_bleu(outputs, references, self.language),
                    }
        return rows

    def accuracy_by_kind(self) -> list[Row]:
        """Name accuracy on induced K−D, un-induced K−D and K+D entities, beside the baseline's on each."""
        rows = []
        for test, trial, lines, baseline in self._outputs():
            if not (test.names and test.unseen and trial.induced):
                continue
            kinds = [
                "K+D" if not unseen else "induced K−D" if induced else "un-induced K−D"
                for unseen, induced in zip(test.unseen, trial.induced, strict=True)
            ]
            for kind in ("induced K−D", "un-induced K−D", "K+D"):
                chosen = [found == kind for found in kinds]
                names = [target for _, target in compress(test.names, chosen)]
                before, after = (
                    name_accuracy(list(compress(texts, chosen)), names) if texts and names else None
                    for texts in (baseline, lines)
                )
                described = {"model": trial.system, "entities": kind, "lines": len(names)}
                rows.append(described | {"baseline_accuracy": before, "name_accuracy": after})
        return rows

    def coverage(self) -> list[Row]:
        """N-gram coverage and ideal-translation similarity, for the phrase-based systems."""
        return [
            {"set": title, "model": trial.system}
            | {f"coverage_{n}": share for n, share in enumerate(found.coverage, start=1)}
            | {"similarity": found.similarity, "lines": found.lines}
            for trial in self.trials
            for title, found in trial.coverage.items()
        ]

    def _outputs(self) -> Iterator[tuple[Benchmark, Trial, list[str], list[str] | None]]:
        named = {trial.system: trial for trial in self.trials}
        for test in self.benchmarks:
            for trial in self.trials:
                baseline = named.get(trial.baseline or "")
                yield (
                    test,
                    trial,
                    trial.outputs[test.title].lines,
                    baseline and baseline.outputs[test.title].lines,
                )
