"""What a prompt says of a name: its translation, and what the graph knows of the entity."""

from functools import cached_property
from typing import Any

from ...core.annotation import Link, Sentence
from ...glossary.lexicon import Lexicon, Term


class TermDescriber:
    """A sense's cues are folded keys. A neighbour's key is also a term's, which has its spelling."""

    def __init__(self, lexicon: Lexicon | None, max_related: int) -> None:
        self._terms = lexicon.terms if lexicon else {}
        self._max_related = max_related

    def describe(self, sentence: Sentence) -> list[dict[str, Any]]:
        """Return one record for each different name in the sentence."""
        links = {(sentence.text[link.start : link.stop], link.name.text): link for link in sentence.links}
        return [
            {"source": mention, "target": target.strip(), **self._facts(link, sentence.text)}
            for (mention, target), link in links.items()
        ]

    @cached_property
    def _cues(self) -> dict[str, tuple[str, ...]]:
        senses = (sense for term in self._terms.values() for sense in term.senses)
        return {sense.source_id: sense.cues for sense in senses if sense.source_id}

    def _facts(self, link: Link, text: str) -> dict[str, Any]:
        if not (link.source_id and self._max_related):
            return {}
        cues = self._cues.get(link.source_id, ())
        disambiguators = [cue for cue in cues if cue not in self._terms and any(map(str.isalnum, cue))]
        neighbours = [self._terms[cue] for cue in cues if cue in self._terms]
        neighbours.sort(key=lambda term: (term.text not in text, -_prominence(term)))
        facts = {
            "description": ", ".join(disambiguators[: self._max_related]),
            "related": [term.text for term in neighbours[: self._max_related]],
        }
        return {name: fact for name, fact in facts.items() if fact}


def _prominence(term: Term) -> float:
    return max((sense.prominence for sense in term.senses), default=0.0)
