"""Counting how the corpus translates a term. An inflected form or a fragment of a name is that name."""

from collections import Counter
from collections.abc import Collection, Mapping

import regex

from ..corpus.morphology import Morphology
from ..corpus.spelling import respell
from .candidates import EntryCandidates

_UNCAPITALISED_START = regex.compile(r"^\p{Ll}{1,3} ")


def count_renderings(key: str, gathered: EntryCandidates) -> tuple[Counter[str], Mapping[str, str]]:
    """Count a term's translations by key, and say how each is spelt. Praze counts as Praha."""
    _, target_names = gathered.names
    tokeniser = target_names.tokeniser
    morphology = Morphology(tokeniser.language, gathered.inflections[1])
    known = {k: name for each in gathered.by_term.get(key, ()) for k, name in each.target_keys.items()}
    written: dict[str, str] = {}
    found = Counter[str]()
    for rendering in gathered.usage(key).renderings:
        phrase = tokeniser.key(rendering.text)
        written.setdefault(phrase, rendering.text)
        found[phrase] += rendering.count
    counts = Counter[str]()
    for phrase, count in found.items():
        if phrase in known or not (known and tokeniser.joiner):
            counts[phrase] += count
            continue
        # The aligner often adds a preposition or an article, which has no capital.
        forms = phrase, tokeniser.key(_UNCAPITALISED_START.sub("", written[phrase]))
        name = next((name for form in forms for name in known if morphology.is_form(form, name)), None)
        wholes = (name for name in known if _is_part(phrase, name, morphology))
        name = name or next((name for name in wholes if _is_cut(key, phrase, count, name, gathered)), None)
        counts[name or _dictionary_form(phrase, found, morphology)] += count
    return counts, written | known


def _is_part(phrase: str, name: str, morphology: Morphology) -> bool:
    """Whether a phrase is some of a name's words, in any form."""
    words = phrase.split(" ")
    whole = respell(name).split(" ")
    forms = (morphology.dictionary_forms(word, in_phrase=True) for word in words)
    return len(words) < len(whole) and all(not options.isdisjoint(whole) for options in forms)


def _is_cut(key: str, part: str, count: int, name: str, gathered: EntryCandidates) -> bool:
    """Whether the aligner missed the rest of a name. If not, the part is a short name, as Deutschland is."""
    whole = gathered.target_usages.get(name)
    return part.count(" ") < key.count(" ") or bool(whole and 2 * whole.mentions >= count)


def _dictionary_form(phrase: str, phrases: Collection[str], morphology: Morphology) -> str:
    """Return the one of the phrases that this is an inflection of, or else the phrase itself."""
    bases = (other for other in phrases if morphology.is_form(phrase, other))
    return next((base for base in bases if not morphology.is_form(base, phrase)), phrase)
