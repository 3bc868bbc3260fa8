"""Finding the glossary's names in a sentence."""

import re
from collections.abc import Sequence
from os.path import commonprefix

from ..core.annotation import Link, Name, Sentence
from ..corpus.convention import Convention
from ..corpus.forms import FormFinder
from ..corpus.inflection import Inflection
from ..corpus.mentions import Mention, MentionFinder, adjoins_capital, letter_case
from ..corpus.tokens import Tokeniser, Tokens
from ..corpus.verbatim import ADDRESS
from .lexicon import Lexicon
from .senses import Occurrence, choose_sense, min_probability


class Linker:
    """Finds a lexicon's terms in a sentence, and chooses a translation for each."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._tokeniser = Tokeniser(lexicon.languages[0])
        # The decided terms come first, so that both finders number them alike.
        decided = [key for key, term in lexicon.terms.items() if term.decided]
        self._keys = list(dict.fromkeys([*decided, *lexicon.terms]))
        self._finder = MentionFinder(self._keys, self._tokeniser, lexicon.inflections[0])
        self._decided = MentionFinder(decided, self._tokeniser, lexicon.inflections[0]) if decided else None
        self._names: dict[str, Name] = {}

    def link(self, text: str, unlikely: bool = False) -> Sentence:
        """Return the text with its links. With `unlikely`, keep even those of a low probability."""
        tokens = self._tokeniser.tokenise(text)
        mentions = self._finder.find(tokens)
        links = []
        addresses = [match.span() for match in ADDRESS.finditer(text)] if mentions else []
        # A person's term is not hidden by a longer name that gets no link.
        for mention in dict.fromkeys(mentions + self._decided.find(tokens) if self._decided else mentions):
            term = self._lexicon.terms[self._keys[mention.name]]
            free = all(link.stop <= mention.start or mention.stop <= link.start for link in links)
            if free and not _inside(mention, addresses) and any(sense.target for sense in term.senses):
                occurrence = self._occurrence(text, tokens, mentions, mention, term.text)
                sense, probability = choose_sense(term, occurrence)
                if sense.target and (unlikely or probability >= min_probability(term)):
                    described = sense.source_id, sense.target_id, sense.origin, probability
                    links.append(Link(mention.start, mention.stop, self._name(sense.target), *described))
        return Sentence(text, sorted(links, key=lambda link: link.start))

    def _occurrence(
        self, text: str, tokens: Tokens, mentions: Sequence[Mention], mention: Mention, name: str
    ) -> Occurrence:
        case = letter_case(text[mention.start : mention.stop], mention.first)
        if (case < 0 and (name.islower() or text.islower())) or text.isupper():
            case = 0
        beside_capital = adjoins_capital(text, mention.start, mention.stop)
        context = {*tokens.words[: mention.first], *tokens.words[mention.last + 1 :]}
        context.update(self._keys[other.name] for other in mentions if other.name != mention.name)
        return Occurrence(mention.last - mention.first + 1, case, beside_capital and case >= 0, context)

    def _name(self, target: str) -> Name:
        if target not in self._names:
            self._names[target] = target_name(target, self._lexicon.convention, self._lexicon.inflections[1])
        return self._names[target]


def _inside(mention: Mention, spans: Sequence[tuple[int, int]]) -> bool:
    own = mention.start, mention.stop
    return any(start <= own[0] and own[1] <= stop and (start, stop) != own for start, stop in spans)


def target_name(target: str, convention: Convention, inflection: Inflection) -> Name:
    """Describe a name as the training corpus would write it, in any of its forms."""
    text = convention.write(target)
    spaced = bool(convention.tokeniser.joiner)
    space = " " * (spaced or convention.segmented)
    finder = FormFinder(text, convention.tokeniser.language)
    if not spaced:
        return Name(space + text, space + text, r"\s*".join(map(re.escape, "".join(text.split()))), finder)
    pieces = re.split(r"(\w+)", text)
    forms = [_forms(piece, inflection) if piece.isalpha() else [piece] for piece in pieces]
    pattern = "".join(f"(?:{'|'.join(map(re.escape, options))})" for options in forms)
    stem = ""
    for options in forms:
        stem += commonprefix(options)  # noqa: RUF071 (these are words)
        if len(options) > 1:
            # Even where every ending is only added, the name must stay open for one.
            stem = stem[:-1] if stem == text else stem
            break
    return Name(space + text, space + stem, rf"(?<!\w){pattern}(?!\w)", finder)


def _forms(word: str, inflection: Inflection) -> list[str]:
    """Return a word's forms with its capitals. İ is longer in lower case, so count from the end."""
    lower = word.lower()
    kept = {form: len(commonprefix([lower, form])) for form in inflection.forms(lower)}  # noqa: RUF071
    return sorted(word[: len(word) - len(lower) + size] + form[size:] for form, size in kept.items())
