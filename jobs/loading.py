"""Step 1: files into Neo4j and Postgres."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice

from ..core.errors import ExonymError
from ..core.fingerprints import fingerprint
from ..core.graphs import Graph
from ..core.progress import Step
from ..corpus.convention import Convention, observe_convention
from ..corpus.names import Names, index_names
from ..corpus.parallel import SentencePair, read_pairs
from ..graph.contents import Contents, read_contents
from ..graph.loading import load_file, loaded_files, unload_file
from ..graph.snapshots import read_snapshot
from ..store.entities import replace_entities
from ..store.sentences import Split, count_sentences, hold_out, read_sentences, replace_sentences
from ..store.steps import record_step, step_fingerprint
from .workspace import Workspace


def load(workspace: Workspace) -> Names:
    """Bring both stores up to date, and return the graphs. Files are read whole before any is kept."""
    wanted = workspace.graph_files  # A missing file is reported before any server starts.
    workspace.services.warm_neo4j()
    workspace.lock()
    database, settings = workspace.graph_database, workspace.config.graphs
    stored = {
        (language, file): digest
        for language in workspace.languages
        for file, digest in loaded_files(database, language).items()
    }
    changed = {key: _read(workspace, *key) for key, now in wanted.items() if stored.get(key) != now}
    load_corpus(workspace)
    for (language, file), contents in changed.items():
        with workspace.progress.step(f"Load {_short(workspace, file)} into Neo4j") as step:
            load_file(database, language, file, wanted[language, file], contents, settings, step)
    for language, file in stored.keys() - wanted.keys():
        with workspace.progress.step(f"Unload {_short(workspace, file)}") as step:
            unload_file(database, language, file, settings, step)
    if stored == wanted:
        workspace.progress.skip("Load the graphs")
    return take_snapshots(workspace)


def take_snapshots(workspace: Workspace) -> Names:
    """Read both graphs from Neo4j, once a command, and copy their names to Postgres."""
    if workspace.snapshots:
        return workspace.snapshots
    read = partial(read_snapshot, workspace.graph_database, settings=workspace.config.graphs)
    with workspace.progress.step("Read the graphs from Neo4j", 2) as step, ThreadPoolExecutor() as pool:
        graphs = list(step.track(pool.map(read, workspace.languages)))
        for language, graph in zip(workspace.languages, graphs, strict=True):
            step.count(f"{language} entities", len(graph))
            step.count(f"{language} triples", len(graph.triples))
            step.count("without a name", sum(not entity.names for entity in graph.entities))
        digest, store = fingerprint([graph.fingerprint for graph in graphs]), workspace.store
        if step_fingerprint(store, "graphs") != digest:
            with store.transaction():
                replace_entities(store, graphs)
                record_step(store, "graphs", digest, step.counts)
        workspace.names = workspace.snapshots = index_names(graphs[0]), index_names(graphs[1])
    return workspace.names


def stored_graphs(workspace: Workspace) -> list[Graph]:
    return [index.graph for index in take_snapshots(workspace)]


def load_corpus(workspace: Workspace) -> None:
    corpus, store = workspace.config.corpus, workspace.store
    digest = fingerprint(workspace.training_files, workspace.paths(corpus.test))
    if step_fingerprint(store, "corpus") == digest:
        if corpus.train:
            workspace.progress.skip("Load the corpus")
        return
    files: dict[Split, tuple[str, ...]] = {"train": corpus.train, "dev": corpus.dev, "test": corpus.test}
    with workspace.progress.step("Load the corpus into Postgres") as step, store.transaction():
        holding = fingerprint(bool(corpus.dev), corpus.dev_size)
        earlier = list(read_sentences(store, "dev")) if step_fingerprint(store, "dev") == holding else []
        replace_sentences(store, {split: _pairs(workspace, f, step) for split, f in files.items() if f})
        sizes = count_sentences(store)
        if empty := [named for split, named in files.items() if named and split not in sizes]:
            raise ExonymError(f"{' and '.join(empty[0])}: there is no sentence pair. Check the files.")
        if corpus.train and not corpus.dev:
            step.count(
                "dropped as copies of dev",
                hold_out(store, min(corpus.dev_size, sizes["train"] // 20), earlier),
            )
            sizes = count_sentences(store)
            step.count("held out for dev", sizes.pop("dev", 0))
        step.counts = {f"{split} pairs": sizes[split] for split in files if split in sizes} | step.counts
        record_step(store, "corpus", digest, step.counts)
        record_step(store, "dev", holding, {})
        record_step(store, "training pairs", workspace.training_files, {})


def conventions(workspace: Workspace) -> tuple[Convention, Convention]:
    """Observe how each side of the stored corpus is written."""
    sample = list(islice(read_sentences(workspace.store, "train"), 1000))
    source, target = (
        observe_convention(tokeniser, [pair.texts[side] for pair in sample])
        for side, tokeniser in enumerate(workspace.tokenisers)
    )
    return source, target


def _pairs(workspace: Workspace, files: tuple[str, ...], step: Step) -> Iterator[SentencePair]:
    encoding = workspace.config.corpus.encoding
    return step.track(read_pairs(workspace.paths(files), workspace.languages, encoding, step))


def _read(workspace: Workspace, language: str, file: str) -> Contents:
    (path,) = workspace.paths([file])
    with workspace.progress.step(f"Read {path.name}") as step:
        contents = read_contents(path, language, workspace.config.graphs, step)
        kept = {"edges": len(contents.edges), "labels and literals": sum(map(len, contents.facts.values()))}
        step.counts = {"entities": len(contents.facts), **kept, **step.counts}
    if not contents.facts:
        raise ExonymError(
            f"{path} holds no triples for `{language}`. Check the file, or take it out of the config."
        )
    return contents


def _short(workspace: Workspace, file: str) -> str:
    return workspace.paths([file])[0].name
