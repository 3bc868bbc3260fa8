"""Steps 2 and 3: mentions, word alignment and phrase pairs."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ..core.fingerprints import fingerprint
from ..core.parallel import batched
from ..corpus.alignment import align_words, alignable
from ..corpus.encoding import Side, concatenate, encode
from ..corpus.names import NameIndex
from ..corpus.phrases import aligned_mentions
from ..corpus.symmetrisation import Links, symmetrise
from ..corpus.translations import name_translations, word_translations
from ..corpus.usage import describe_usage
from ..servers.ray import cpus
from ..store import tables
from ..store.evidence import replace_translations, replace_usages
from ..store.sentences import count_sentences, read_sentences, training_pairs_at
from ..store.steps import record_step, step_fingerprint
from .workspace import Workspace

_CHUNK = 20_000


def analyse_corpus(workspace: Workspace) -> str:
    """Bring what the stored corpus says about the stored names up to date, and return its fingerprint."""
    store, progress, names = workspace.store, workspace.progress, workspace.names
    seed, keys = workspace.config.seeds.alignment_seed, [sorted(index.bearers) for index in names]
    borne = [index.graph.names_fingerprint for index in names]
    digest = fingerprint(step_fingerprint(store, "training pairs"), borne, seed)
    size = count_sentences(store).get("train", 0)
    if step_fingerprint(store, "analysis") == digest:
        if size:
            progress.skip("Find mentions and align words")
        return digest
    if not size:
        with store.transaction():
            for table in tables.CORPUS_EVIDENCE:
                store.replace(table, [])
            record_step(store, "analysis", digest, {})
        return digest

    lines = np.array([pair.line for pair in read_sentences(store, "train")])
    source, target = (_find_mentions(workspace, side, keys[side], size) for side in (0, 1))
    with progress.step("Align words") as step:
        alignment = align_words(source, target, seed, cpus(), workspace.map, step)
        links = symmetrise(source, target, alignment)
        step.count("links", len(links.points))
        step.count("pairs too long to align", int(np.sum(~alignable(source, target))))
    with progress.step("Extract phrase pairs") as step, store.transaction():
        aligned = _store_mentions(workspace, (source, target), links, keys, lines)
        phrases = name_translations(source, target, aligned, (keys[0], keys[1]))
        words = word_translations(source, target, links, (_words(names[0]), _words(names[1])))
        replace_translations(store, tables.name_translations, phrases)
        replace_translations(store, tables.word_translations, words)
        _store_usages(workspace, (source, target), links, keys, lines)
        step.counts = {
            "aligned mentions": len(aligned),
            "pairs of names": len(phrases),
            "pairs of words": len(words),
        }
        record_step(store, "analysis", digest, step.counts)
    return digest


def _find_mentions(workspace: Workspace, side: int, keys: Sequence[str], size: int) -> Side:
    index = workspace.names[side]
    texts = (pair.texts[side] for pair in read_sentences(workspace.store, "train"))
    with workspace.progress.step(f"Find {index.graph.language} mentions", -(-size // _CHUNK)) as step:
        parts = workspace.map(partial(encode, index.tokeniser, keys), batched(texts, _CHUNK))
        encoded = concatenate(step.track(parts))
        known = len(_mentioned(index, keys, encoded))
        step.counts = {
            "mentions": len(encoded.mentions),
            "K+D entities": known,
            "K−D": len(index.graph) - known,
        }
    return encoded


def _mentioned(index: NameIndex, keys: Sequence[str], side: Side) -> set[str]:
    found: list[int] = np.unique(side.mentions["name"]).tolist()
    return {index.graph.entities[bearer].id for name in found for bearer in index.bearers[keys[name]]}


def _words(index: NameIndex) -> set[str]:
    names = (name for entity in index.graph.entities for name in (*entity.names, entity.qualifier))
    return {word for name in names for word in index.tokeniser.tokenise(name).words}


def _store_mentions(
    workspace: Workspace,
    sides: tuple[Side, Side],
    links: Links,
    keys: Sequence[Sequence[str]],
    lines: NDArray,
) -> NDArray[np.int64]:
    """Store the mentions, the K+D entities and the aligned mentions, and return the last."""
    store, names, line_of = workspace.store, workspace.names, lines.tolist()

    def described(side: int, which: NDArray | slice) -> Iterator[tuple[str, int, int, int]]:
        rows: list[list[int]] = sides[side].mentions[which][["name", "sentence", "start", "stop"]].tolist()
        return ((keys[side][name], line_of[sentence], start, stop) for name, sentence, start, stop in rows)

    languages = list(enumerate(workspace.languages))
    store.replace(
        tables.mentions, ((code, *row) for side, code in languages for row in described(side, slice(None)))
    )
    store.replace(
        tables.corpus_entities,
        (
            (code, entity)
            for side, code in languages
            for entity in _mentioned(names[side], keys[side], sides[side])
        ),
    )
    aligned = aligned_mentions(*sides, links)
    pairs = zip(described(0, aligned[:, 0]), described(1, aligned[:, 1]), strict=True)
    store.replace(tables.aligned_mentions, ((s[0], t[0], *s[1:], *t[2:]) for s, t in pairs))
    return aligned


def _store_usages(
    workspace: Workspace,
    sides: tuple[Side, Side],
    links: Links,
    keys: Sequence[Sequence[str]],
    lines: NDArray,
) -> None:
    def read(side: int, sentences: Collection[int]) -> dict[int, str]:
        pairs = training_pairs_at(workspace.store, lines[list(sentences)].tolist())
        return {number: pairs[lines[number]].texts[side] for number in sentences}

    usages = {
        workspace.languages[side]: describe_usage(
            sides[side], sides[other], directed, keys[side], workspace.tokenisers[other], partial(read, other)
        )
        for side, other, directed in ((0, 1, links), (1, 0, links.reversed()))
    }
    replace_usages(workspace.store, usages)
