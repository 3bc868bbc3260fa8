"""Small words that are written onto a name: Korean particles, and Arabic and Hebrew prefixes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import regex

PREFIXES = {"ar": "[وف]?[بكل]?", "he": "ו?(?:כ?ש)?[בכלמ]?ה?"}
"""Conjunctions and prepositions, as regular expressions."""
_MIN_PREFIXED_LETTERS = 3

_PARTICLES = re.compile(
    "들?(?:에서|에게서?|한테서?|께서?|에|으?로(?:서|써)?|[와과]|이?랑|하고|처럼|보다|같이|마다|밖에)?"
    "(?:부터|까지|조차|마저|만|뿐)?"
    "(?:[은는이가을를의도]|이?(?:나|라도|든지|야|며|고|다|라고|라는|란|라면|지만)|인|인데|입니다|입니까|이에요|예요"
    "|(?:이었|였)(?:다|고|던|습니다|어요))?"
)
_AFTER_CONSONANT = "은을과으"
_AFTER_VOWEL = "는를와가"
# Each of these also ends many ordinary words of two syllables.
_AMBIGUOUS = "이가과와도의로만나야인고다란들"
_PREFIX_LETTERS = regex.compile(r"(?r)(?:[\p{Arabic}\p{Hebrew}\u0640](?<=\p{L})\p{M}*)*")
_PARTICLE_LETTERS = regex.compile(r"\p{Hangul}*")


class Host(NamedTuple):
    """A word without its clitics, and how many letters were taken from each end."""

    word: str
    before: int = 0
    after: int = 0


def hosts(word: str, language: str) -> Iterator[Host]:
    """Yield each way to read a respelt word as a shorter one with clitics."""
    if language == "ko":
        yield from _without_particles(word)
    elif language in PREFIXES:
        for cut in range(1, len(word) - _MIN_PREFIXED_LETTERS + 1):
            if re.fullmatch(PREFIXES[language], word[:cut]):
                yield Host(word[cut:], before=cut)
                if word[cut - 1 : cut + 1] == "لل":  # After this preposition the article loses its alif.
                    yield Host("ا" + word[cut:], before=cut)


def with_clitics(text: str, start: int, stop: int) -> tuple[int, int]:
    """Widen a mention's span to take in its prefixes and particles."""
    prefixes = _PREFIX_LETTERS.match(text, endpos=start)
    particles = _PARTICLE_LETTERS.match(text, pos=stop)
    return prefixes.start() if prefixes else start, particles.end() if particles else stop


def _without_particles(word: str) -> Iterator[Host]:
    for cut in range(1, len(word)):
        host, particles = word[:cut], word[cut:]
        ambiguous = cut == 1 and len(particles) == 1 and particles in _AMBIGUOUS
        if _PARTICLES.fullmatch(particles) and not ambiguous and _may_follow(particles[0], host[-1]):
            yield Host(host, after=len(particles))


def _may_follow(particle: str, syllable: str) -> bool:
    """Some particles have one form after a consonant and another after a vowel."""
    if not "가" <= syllable <= "힣":
        return True
    ends_in_vowel = (ord(syllable) - ord("가")) % 28 == 0  # Unicode lists 28 endings for each syllable.
    return particle not in (_AFTER_CONSONANT if ends_in_vowel else _AFTER_VOWEL)
