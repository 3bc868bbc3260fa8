"""Files into Neo4j and Postgres."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice

from ...core.fingerprints import fingerprint
from ...core.progress import Step
from ...corpus.convention import Convention, observe_convention
from ...corpus.parallel import SentencePair, read_pairs
from ...graph.files.contents import Contents
from ...graph.neo4j.loading import asserting_files, load_file, loaded_files, loaded_sizes, unload_file
from ...graph.neo4j.user_nodes import SOURCE_NAME, read_user_nodes
from ...store.sentences import Split, count_sentences, hold_out, read_sentences, replace_sentences
from ...store.steps import record_step, step_counts, step_fingerprint
from ..runtime.identity import confirm_unedited, graph_version, unedited_since
from ..runtime.workspace import Workspace
from .graph_files import GraphReader
from .snapshots import snapshots_are_current, take_snapshots

Sizes = Mapping[str, int]
Guard = Callable[[Sizes, Sizes], None]
"""Is shown the sizes before and after a change, and raises an error to prevent it."""

Key = tuple[str, str]
"""A language and a file."""

_READ = "graphs read"


def load(workspace: Workspace, guard: Guard | None = None) -> None:
    """Bring both stores up to date. Files are read whole before any is kept."""
    wanted = dict(workspace.graph_files)  # A missing file is reported before any server starts.
    workspace.services.warm_neo4j()
    workspace.lock()
    store, database, settings = workspace.store, workspace.graph_database, workspace.config.graphs
    stored = {
        (language, file): digest
        for language in workspace.languages
        for file, digest in loaded_files(database, language).items()
    }
    sources = fingerprint(sorted(wanted.items()), workspace.user_nodes, workspace.languages)
    if step_fingerprint(store, _READ) == sources and unedited_since(
        store, database, _version_read(workspace)
    ):
        load_corpus(workspace)
        workspace.progress.skip("Load the graphs")
        return

    position = graph_version(database)
    reader = GraphReader(workspace)
    read = {(language, SOURCE_NAME): _read_nodes(workspace, language) for language in workspace.user_nodes}
    wanted |= {
        key: fingerprint(contents.fingerprint(), workspace.graph_reading) for key, contents in read.items()
    }
    changed = {
        key: read[key] if key in read else reader.read(*key)[0]
        for key, now in wanted.items()
        if stored.get(key) != now
    }
    if guard:
        guard(*_sizes(workspace, wanted, changed))
    load_corpus(workspace)
    for key in list(changed):
        with workspace.progress.step(f"Load {_short(workspace, key)} into Neo4j") as step:
            load_file(database, *key, wanted[key], changed.pop(key), settings, step)
    for key in stored.keys() - wanted.keys():
        with workspace.progress.step(f"Unload {_short(workspace, key)}") as step:
            unload_file(database, *key, settings, step)
    if not workspace.user_nodes:  # An edit to those since they were read must not pass for part of the load.
        position = graph_version(database)
    take_snapshots(workspace)
    record_step(store, _READ, sources, {"position": position})


def confirm_graphs(workspace: Workspace) -> None:
    """Read the graphs once more after a write-back, so that the next load can be skipped."""
    database = workspace.graph_database

    def reads_the_same() -> bool:
        for language, nodes in workspace.user_nodes.items():
            contents = read_user_nodes(database, nodes, workspace.config.graphs, Step(""))
            digest = fingerprint(contents.fingerprint(), workspace.graph_reading)
            if loaded_files(database, language).get(SOURCE_NAME) != digest:
                return False
        loads_finished = all(all(loaded_files(database, code).values()) for code in workspace.languages)
        return loads_finished and snapshots_are_current(workspace)

    confirm_unedited(workspace.store, database, _version_read(workspace), reads_the_same)


def _version_read(workspace: Workspace) -> str:
    return str(step_counts(workspace.store, _READ).get("position"))


def _sizes(
    workspace: Workspace, wanted: Mapping[Key, str], changed: Mapping[Key, Contents]
) -> tuple[Sizes, Sizes]:
    """Return each graph's statements and entities as loaded; then its statements to be, and who stays."""
    before, after, database = {}, {}, workspace.graph_database
    for language in workspace.languages:
        loaded, what = loaded_sizes(database, language), f"{language} statements"
        new = [contents for key, contents in changed.items() if key[0] == language]
        same = {file for code, file in wanted.keys() - changed.keys() if code == language}
        before[what], after[what] = (
            sum(loaded.values()),
            sum(map(len, new)) + sum(map(loaded.__getitem__, same)),
        )
        if same != loaded.keys():
            # A dump with other ids is as large as ever, but would take the old nodes' edits with them.
            stays = [
                not same.isdisjoint(files) or any(key in contents.facts for contents in new)
                for key, files in asserting_files(database, language)
            ]
            before[f"{language} entities"], after[f"{language} entities"] = len(stays), sum(stays)
    return before, after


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


def input_sizes(workspace: Workspace) -> dict[str, int]:
    """Return the sizes of the stored graphs and corpus."""
    counts = step_counts(workspace.store, "graphs") | step_counts(workspace.store, "corpus")
    wanted = [*(f"{language} triples" for language in workspace.languages), "train pairs"]
    return {what: counts.get(what, 0) for what in wanted}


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


def _read_nodes(workspace: Workspace, language: str) -> Contents:
    nodes = workspace.user_nodes[language]
    with workspace.progress.step(f"Read {_short(workspace, (language, SOURCE_NAME))}") as step:
        contents = read_user_nodes(workspace.graph_database, nodes, workspace.config.graphs, step)
        step.counts = {"entities": len(contents.facts), "edges": len(contents.edges), **step.counts}
    return contents


def _short(workspace: Workspace, key: Key) -> str:
    return f"your {key[0]} nodes" if key[1] == SOURCE_NAME else workspace.paths([key[1]])[0].name
