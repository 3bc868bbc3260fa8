"""Step 8: scoring the models, the pairs and a reviewed sample."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ..core.errors import ExonymError
from ..core.progress import Step
from ..corpus.parallel import read_aligned, read_pairs
from ..corpus.tables import Layout, read_table, side_headings
from ..evaluation.names import name_accuracy
from ..evaluation.pairs import score_links, score_sample
from ..evaluation.scores import corpus_scores
from ..induction.seeds import pair_columns
from ..store.reviews import latest_sample
from ..store.runs import read_ranking, seeds_from
from ..store.sentences import read_sentences
from .models import model_name, require_model, trained
from .results import accepted_pairs, current_verdicts, require_run
from .workspace import Workspace

Row = dict[str, Any]


@dataclass(frozen=True)
class _TestSet:
    title: str
    sources: Sequence[str]
    references: Sequence[str]
    names: Sequence[str] = ()


def evaluate(workspace: Workspace, names: Sequence[Path], links: Path | None) -> list[Row]:
    if len(names) not in (0, 3):
        raise ExonymError("`names` is three files: the source, the references and the names.")
    if names and not trained(workspace, baseline=True):
        require_model(workspace, baseline=False)
    if links:
        return [_score_pairs(workspace, links), *(score_models(workspace, names) if names else [])]
    if rows := score_models(workspace, names) + _score_reviewed_sample(workspace):
        return rows
    raise ExonymError(
        "There is nothing to score yet. Train a model, give gold links with --links, "
        "or mark a sample from `exonym export review --sample N`."
    )


def score_models(workspace: Workspace, names: Sequence[Path]) -> list[Row]:
    """Translate the test set, or else the dev set, and the names set if there is one, with each model."""
    manifests = {baseline: m for baseline in (True, False) if (m := trained(workspace, baseline))}
    if not manifests:
        return []
    from ..translation.translator import Translator  # Imports torch.

    sets, rows = _test_sets(workspace, names), []
    for baseline, manifest in manifests.items():
        translator, model = Translator(require_model(workspace, baseline)), model_name(baseline)
        for test in sets:
            with workspace.progress.step(
                f"Translate {test.title} with the {model} model", len(test.sources)
            ) as step:
                outputs = list(step.track(translator.translate(test.sources)))
            scores = corpus_scores(outputs, test.references, workspace.languages[1])
            accuracy = name_accuracy(outputs, test.names) if test.names else None
            rows.append(
                {"set": test.title, "model": model, "steps": manifest.steps, "name_accuracy": accuracy}
            )
            rows[-1] |= asdict(scores)
    if len({manifest.steps for manifest in manifests.values()}) > 1:
        workspace.progress.warn(
            "The models trained for different steps. `exonym train --baseline` evens them out."
        )
    return sorted(rows, key=lambda row: row["set"] == "names")


def _test_sets(workspace: Workspace, names: Sequence[Path]) -> list[_TestSet]:
    corpus = workspace.config.corpus
    if files := corpus.test or corpus.dev:
        pairs = list(read_pairs(workspace.paths(files), workspace.languages, corpus.encoding, Step("")))
    else:
        pairs = list(read_sentences(workspace.store, "dev"))
    sets = [_TestSet("test" if corpus.test else "dev", [p.source for p in pairs], [p.target for p in pairs])]
    if names := names or workspace.paths(corpus.names):
        sets.append(_names_set(workspace, names))
    return [test for test in sets if test.sources]


def _names_set(workspace: Workspace, paths: Sequence[Path]) -> _TestSet:
    encoding = workspace.config.corpus.encoding
    sentences = [pair for pair in read_aligned(paths[:2], encoding) if any(map(str.strip, pair))]
    columns = {
        side: side_headings(side, code)
        for side, code in zip(("source", "target"), workspace.languages, strict=True)
    }
    names = []
    for row in read_table(paths[2], Layout(columns, tuple(columns)), encoding):
        if not row.cells["target"]:
            raise ExonymError(
                f"{paths[2]}, line {row.line}: expected a source name, a tab and a target name."
            )
        names.append(row.cells["target"])
    if len(names) != len(sentences):
        raise ExonymError(
            f"{paths[2]} has {len(names):,} names for {len(sentences):,} sentences. Give one for each."
        )
    return _TestSet("names", [source for source, _ in sentences], [target for _, target in sentences], names)


def _score_pairs(workspace: Workspace, path: Path) -> Row:
    """Score the current run against gold links. Pairs that the user supplied are left out."""
    run, names = require_run(workspace), workspace.names
    gold, findable = set(), set()
    for row in read_table(
        path, Layout(pair_columns(names), ("source", "target")), workspace.config.seeds.encoding
    ):
        if row.fault:
            raise ExonymError(f"{path}, line {row.line}: {row.fault}.")
        texts = row.cells["source"], row.cells["target"]
        source, target = (index.identify(text) for index, text in zip(names, texts, strict=True))
        gold.add((source or texts[0], target or texts[1]))
        if source and target:
            findable.add((source, target))
    given = seeds_from(workspace.store, run.id, "file")
    if not findable - given:
        raise ExonymError(
            f"{path} links no two entities of the graphs, other than the seeds. "
            f"Its columns must be ids or names, in the order {', '.join(workspace.languages)}."
        )
    pairs = {(pair.source_id, pair.target_id) for pair in accepted_pairs(workspace, run) if pair.source_id}
    ranking = {s: [t for t, _ in ranked] for s, ranked in read_ranking(workspace.store, run.id).items()}
    return {
        "set": "links",
        "run": run.id,
        **asdict(score_links(pairs - given, gold - given, findable - given, ranking)),
    }


def _score_reviewed_sample(workspace: Workspace) -> list[Row]:
    if not (sample := latest_sample(workspace.store)):
        return []
    (run, drawn), decided = sample, current_verdicts(workspace)
    approved = {(pair.source_id, pair.target_id) for pair in decided.approved}
    sources = {source for source, _ in approved}
    marks = [pair in approved for pair in drawn if pair[0] in sources or pair in decided.rejected]
    if len(marks) < len(drawn):
        workspace.progress.warn(
            f"{len(drawn) - len(marks):,} of the {len(drawn):,} sampled pairs are unmarked. "
            "Mark them all: leaving out the hard ones flatters the precision."
        )
    return [{"set": "sample", "run": run, **asdict(score_sample(sum(marks), len(marks)))}] if marks else []
