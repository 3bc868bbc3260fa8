"""`exonym check`: reading a project's files to their ends, without a server."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from ...core.errors import ExonymError
from ...core.graphs import Graph
from ...core.identifiers import predicate_rank
from ...core.progress import Step
from ...corpus.mentions import GraphNameFinder
from ...corpus.names import NameIndex, index_names
from ...corpus.parallel import read_pairs
from ...graph.files.reading import curated_graph
from ...induction.seeds import read_seeds, stated_pairs
from ..reporting.test_sets import read_names_set
from ..runtime.workspace import Workspace
from .graph_files import GraphReader


@dataclass
class _Findings:
    sizes: dict[str, dict[str, int]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    @contextmanager
    def of(self, what: str) -> Iterator[dict[str, int]]:
        """Keep what a block counts, or else its error, and go on to the next file."""
        counts: dict[str, int] = {}
        try:
            yield counts
        except ExonymError as error:
            self.problems += [str(error)] * (str(error) not in self.problems)
        else:
            self.sizes[what] = counts


def check(workspace: Workspace) -> dict[str, Any]:
    """Return the `sizes` of all that could be read, and the `problems` of the rest."""
    config = workspace.config
    findings = _Findings()
    reader = GraphReader(workspace)
    source, target = names = [_check_graph(workspace, reader, code, findings) for code in workspace.languages]
    for split in ("train", "dev", "test", "pivot"):
        if files := getattr(config.corpus, split):
            with findings.of(f"{split} corpus") as counts:
                counts |= _check_corpus(workspace, split, files, names if split == "train" else ())
    if config.corpus.names:
        with findings.of("names set") as counts:
            counts["lines"] = len(
                read_names_set(workspace, workspace.inputs.paths(config.corpus.names)).sources
            )
    if source and target:
        for entry in _unmatched(config.graphs.predicates, (source.graph, target.graph)):
            workspace.progress.warn(f"`predicates` lists {entry!r}, which no entity has. Check its spelling.")
        with findings.of("seeds") as counts:
            counts["stated by the graphs"] = len(stated_pairs(source.graph, target.graph))
            if config.seeds.file:
                (path,), step = workspace.inputs.paths([config.seeds.file]), Step("", counts=counts)
                counts["from the file"] = len(read_seeds(path, config.seeds.encoding, (source, target), step))
        if not findings.problems and not _may_have_seeds(findings, workspace.languages):
            findings.problems.append(
                "There can be no seeds: none is given, and the corpus does not mention both graphs. "
                f"Check that every file is in the order {', '.join(workspace.languages)}, or give seeds."
            )
    if not (config.has_graphs or config.corpus.train):
        findings.problems.append(
            "The config names no graph and no corpus. Add them under [graphs] and [corpus]."
        )
    return {"sizes": findings.sizes, "problems": findings.problems}


def _check_graph(
    workspace: Workspace, reader: GraphReader, language: str, findings: _Findings
) -> NameIndex | None:
    files = workspace.inputs.files_of(language)
    read = []
    for file in files:
        with findings.of(f"{language} file {file}") as counts:
            contents, found = reader.read(language, file)
            read.append(contents)
            counts |= found
    if language in workspace.inputs.user_nodes:
        workspace.progress.say(f"Your {language} nodes in Neo4j are not checked, nor what depends on them.")
    if not files or len(read) < len(files) or language in workspace.inputs.user_nodes:
        return None
    step = Step("")
    graph = curated_graph(read, language, workspace.config.graphs, step)
    nameless = sum(not entity.names for entity in graph.entities)
    sizes = {"entities": len(graph), "triples": len(graph.triples), "without a name": nameless}
    findings.sizes[f"{language} graph"] = sizes | step.counts
    if nameless == len(graph):
        workspace.progress.warn(
            f"No {language} entity has a name. Add a file of its labels, or set `name_predicates`."
        )
    if not len(graph.triples):
        workspace.progress.warn(f"The {language} graph has no triples, so only its names can pair it.")
    return index_names(graph)


def _unmatched(chosen: Sequence[str], graphs: Sequence[Graph]) -> list[str]:
    kept = {relation for graph in graphs for relation in graph.relations}
    kept |= {predicate for graph in graphs for entity in graph.entities for predicate, _ in entity.literals}
    return [
        entry for entry in chosen if all(predicate_rank(predicate, (entry,)) is None for predicate in kept)
    ]


def _check_corpus(
    workspace: Workspace, split: str, files: Sequence[str], names: Sequence[NameIndex | None]
) -> dict[str, int]:
    languages = workspace.inputs.pivot_languages if split == "pivot" else workspace.languages
    sides = [(side, index, GraphNameFinder(index), set[str]()) for side, index in enumerate(names) if index]
    with workspace.progress.step(f"Read the {split} corpus") as step:
        for pair in step.track(
            read_pairs(workspace.inputs.paths(files), languages, workspace.config.corpus.encoding, step)
        ):
            for side, _, finder, found in sides:
                found.update(finder.keys_in(pair.texts[side]))
    mentioned = {
        f"{index.graph.language} entities mentioned": len({n for key in found for n in index.candidates[key]})
        for _, index, _, found in sides
    }
    return {"pairs": int(step.done), **step.counts, **mentioned}


def _may_have_seeds(findings: _Findings, languages: Sequence[str]) -> bool:
    corpus, seeds = findings.sizes.get("train corpus", {}), findings.sizes["seeds"]
    mined = all(corpus.get(f"{language} entities mentioned") for language in languages)
    return mined or bool(seeds["stated by the graphs"] or seeds.get("from the file"))
