"""Reducing a stored graph to the entities that may be paired.

This follows loading, because one file may say what another's nodes are, as DBpedia's redirects do.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ..core.graphs import Entity, split_qualifier
from ..core.progress import Step
from . import vocabularies as terms
from .files.contents import Edge


def curate(entities: Sequence[Entity], edges: Sequence[Edge], step: Step) -> tuple[list[Entity], list[Edge]]:
    """Leave out schema and deprecated nodes, and make names of redirects and of SKOS-XL's label nodes."""
    nodes = {entity.id: entity for entity in entities}
    redirects = {}
    labels = defaultdict(list)
    unpaired = set()
    headers = set()
    schema_predicates = {terms.TYPE, terms.REDIRECT, terms.DISAMBIGUATES, *terms.LABEL_NODES}
    for head, predicate, tail in sorted(edge for edge in edges if edge[1] in schema_predicates):
        if predicate == terms.REDIRECT:
            redirects[head] = tail
        elif predicate == terms.DISAMBIGUATES:
            unpaired.add(head)
        elif predicate != terms.TYPE:
            unpaired.add(tail)
            texts = (text for key, text in nodes[tail].literals if key == terms.LABEL_TEXT)
            labels[head] += [(terms.LABEL_NODES.index(predicate), text) for text in texts]
        elif tail in terms.UNPAIRED_TYPES:
            unpaired.add(head)
            headers.update([head] if tail == terms.ONTOLOGY else [])
    unpaired |= _cited_only_by(headers, edges)
    unpaired.update(
        entity.id for entity in entities if terms.is_schema_term(entity.id) or _is_deprecated(entity)
    )
    moved = {start: end for start in redirects if (end := _follow(start, redirects))}
    step.count_any("schema, label or deprecated nodes left out", len(unpaired))
    step.count_any("redirects made aliases", len(moved))

    for key, found in labels.items():
        nodes[key] = _labelled(nodes[key], sorted(found))
    gained = defaultdict(list)
    for start, end in moved.items():
        gained[end] += nodes[start].names
    for key, names in gained.items():
        nodes[key] = _with_aliases(nodes[key], names)
    if moved:
        edges = [(moved.get(h, h), p, moved.get(t, t)) for h, p, t in edges if p != terms.REDIRECT]
    kept = [entity for key, entity in nodes.items() if key not in unpaired and key not in moved]
    return kept, [edge for edge in edges if edge[0] not in unpaired and edge[2] not in unpaired]


def _cited_only_by(headers: set[str], edges: Sequence[Edge]) -> set[str]:
    """Return the nodes that only an ontology's header points to, such as its version, licence and imports."""
    if not headers:
        return set()
    cited = {tail for head, _, tail in edges if head in headers}
    return cited.difference(end for head, _, tail in edges if head not in headers for end in (head, tail))


def _is_deprecated(entity: Entity) -> bool:
    return any(
        key == terms.DEPRECATED and value.strip().lower() in ("true", "1") for key, value in entity.literals
    )


def _follow(start: str, redirects: dict[str, str]) -> str | None:
    """Return where a chain of redirects ends, unless it goes round in a circle."""
    passed = set()
    while start in redirects and start not in passed:
        passed.add(start)
        start = redirects[start]
    return None if start in passed else start


def _labelled(entity: Entity, labels: Sequence[tuple[int, str]]) -> Entity:
    if labels and labels[0][0] == 0:
        name, qualifier = split_qualifier(labels[0][1])
        entity = replace(entity, name=name, qualifier=qualifier)
    return _with_aliases(entity, [split_qualifier(text)[0] for _, text in labels])


def _with_aliases(entity: Entity, names: Sequence[str]) -> Entity:
    return replace(entity, aliases=tuple(sorted({*entity.aliases, *names} - {entity.name, ""})))
