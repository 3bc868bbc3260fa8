"""The demo's files: two graphs that share no id, and sentences that leave many of their names out."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from pyoxigraph import Literal, NamedNode, Triple

from ...core.fingerprints import fingerprint
from ...formats.lines import write_lines
from .facts import Thing, World, read_world

LANGUAGES = ("en", "ru")

_LABEL = NamedNode("http://www.w3.org/2000/01/rdf-schema#label")
_KEPT = 0.93  # The share of the things, and then of their facts, that each graph has.
_IN_CORPUS = 0.6
_TRAINING_PAIRS = 6000

_RELATIONS = {
    "kind": ("kind", "тип"),
    "located in": ("locatedIn", "страна"),
    "official language": ("officialLanguage", "официальныйЯзык"),
    "spoken language": ("spokenLanguage", "разговорныйЯзык"),
    "currency": ("currency", "валюта"),
}
# Russian inflects names, so these use each in the nominative.
_TEMPLATES = {
    "city": (
        ("{} is a lively city.", "{} — оживлённый город."),
        ("Our next stop is {}.", "Наша следующая остановка — {}."),
        ("We are flying to the city of {} tomorrow.", "Завтра мы летим в город {}."),
        ("In summer, {} welcomes many guests.", "Летом {} принимает много гостей."),
        ("Where is {}?", "Где находится {}?"),
    ),
    "country": (
        ("{} is a beautiful country.", "{} — красивая страна."),
        ("The first place goes to {}.", "Первое место занимает {}."),
        ("This year {} is hosting the conference.", "В этом году {} принимает конференцию."),
        ("My favourite country is {}.", "Моя любимая страна — {}."),
        ("What does {} export?", "Что экспортирует {}?"),
    ),
    "language": (
        ("My sister is learning {}.", "Моя сестра учит {}."),
        ("They say that {} is a hard language.", "Говорят, что {} — трудный язык."),
        ("Our school teaches {}.", "В нашей школе преподают {}."),
        ("Who here knows {}?", "Кто здесь знает {}?"),
    ),
    "currency": (
        ("Today the {} is rising.", "Сегодня {} растёт."),
        ("The local currency is the {}.", "Местная валюта — {}."),
        ("How much is the {} worth?", "Сколько стоит {}?"),
        ("Experts expect that the {} will fall.", "Эксперты ожидают, что {} упадёт."),
    ),
}


def write_data(folder: Path) -> None:
    """Write `LANG.nt`, the `train`, `test` and `names` sets, and `links.tsv`, which is only for scoring."""
    world, draw = read_world(LANGUAGES), random.Random(0)
    present = [_write_graph(folder, world, side, draw) for side in (0, 1)]
    shared = sorted(present[0] & present[1])
    write_lines(folder / "links.tsv", (f"{_iri(thing, 0)}\t{_iri(thing, 1)}" for thing in shared))

    mentioned = [thing for thing in world.names if draw.random() < _IN_CORPUS]
    _write_sentences(folder / "train", world, draw.choices(mentioned, k=_TRAINING_PAIRS), draw)
    _write_sentences(folder / "test", world, draw.choices(mentioned, k=200), draw)
    known = [" | ".join(world.names[thing][side] for thing in mentioned).casefold() for side in (0, 1)]
    unseen = [
        t
        for t in shared
        if not any(n.casefold() in text for n, text in zip(world.names[t], known, strict=True))
    ]
    draw.shuffle(unseen)
    _write_sentences(folder / "names", world, unseen, draw)
    write_lines(folder / "names.tsv", ("\t".join(world.names[thing]) for thing in unseen))


def _iri(thing: Thing | str, side: int) -> str:
    return f"https://{LANGUAGES[side]}.example.org/id/{fingerprint(side, thing)[:16]}"


def _write_graph(folder: Path, world: World, side: int, draw: random.Random) -> set[Thing]:
    """Write a subset of the world, and return its things."""
    things = {thing for thing in world.names if draw.random() < _KEPT}
    facts = [fact for fact in world.facts if things.issuperset(fact[::2]) and draw.random() < _KEPT]

    def triples() -> Iterator[Triple]:
        def relation(name: str) -> NamedNode:
            return NamedNode(f"https://{LANGUAGES[side]}.example.org/{_RELATIONS[name][side]}")

        for thing in things:
            node = NamedNode(_iri(thing, side))
            yield Triple(node, _LABEL, Literal(world.names[thing][side], language=LANGUAGES[side]))
            yield Triple(node, relation("kind"), NamedNode(_iri(thing[0], side)))
        for head, name, tail in facts:
            yield Triple(NamedNode(_iri(head, side)), relation(name), NamedNode(_iri(tail, side)))

    write_lines(folder / f"{LANGUAGES[side]}.nt", sorted(f"{triple} ." for triple in triples()))
    return things


def _write_sentences(stem: Path, world: World, things: Sequence[Thing], draw: random.Random) -> None:
    templates = [draw.choice(_TEMPLATES[kind]) for kind, _ in things]
    for side, language in enumerate(LANGUAGES):
        lines = (
            both[side].format(world.names[thing][side]) for both, thing in zip(templates, things, strict=True)
        )
        write_lines(stem.with_suffix(f".{language}"), lines)
