"""The words around a name, in the source and in the target, as the features that decide its ending."""

from collections.abc import Iterable, Iterator, Sequence

from ..core.annotation import Sentence
from .endings import NameInContext
from .model import PhraseModel
from .sources import Sources, read_sources
from .words import plain, spell

_EDGE = "¶"
_WINDOW = 3
_MAX_JOINER = 3  # The letters of a conjunction or a comma between two names.


def name_context(
    model: PhraseModel, sources: Sources, sentence: int, span: tuple[int, int], before: Sequence[str]
) -> list[str]:
    """`span` is the mention's, in that `sentence` of `sources`. `before` are the target words before it."""
    begin, end = sources.offsets[sentence : sentence + 2].tolist()

    def source(place: int) -> str:
        return sources.written[place].lower() if begin <= place < end else _EDGE

    start, stop = span
    earlier, previous = [_EDGE, _EDGE, *before][-2:]
    classes = [model.classes.classes[model.target.numbers.get(word, -1)] for word in (earlier, previous)]
    head = _chain_start(sources.written, begin, start)
    return [
        f"source before {source(start - 1)}",
        f"source two before {source(start - 2)}",
        f"source both before {source(start - 2)} {source(start - 1)}",
        f"source after {source(stop)}",
        f"source after ends {source(stop)[-1:]} {source(stop).isalpha()}",
        f"source both after {source(stop)} {source(stop + 1)}",
        f"source around {source(start - 1)} {source(stop)}",
        f"mention ends {source(stop - 1)[-1:]}",
        f"mention ends {source(stop - 1)[-2:]}",
        f"mention {source(stop - 1)}",
        f"target before {plain(previous)}",
        f"target before ends {plain(previous)[-1:]}",
        f"target before ends {plain(previous)[-2:]}",
        f"target before class {classes[1]}",
        f"target two before class {classes[0]}",
        f"target both before {plain(earlier)[-1:]} {plain(previous)}",
        f"target two before {plain(earlier)}",
        f"both before {source(start - 1)} {plain(previous)}",
        f"source before {source(head - 1)}" if head < start else "no chain",
        f"source before ends {source(start - 1)[-2:]}",
        f"shape {source(start - 1).isalpha()} {source(stop).isalpha()} {sources.written[start].islower()}",
        *(f"source near {word}" for word in sorted({source(start - n) for n in range(1, _WINDOW + 1)})),
        *(f"target near {word}" for word in sorted(set(map(plain, before[-_WINDOW:])))),
    ]


def _chain_start(words: Sequence[str], begin: int, start: int) -> int:
    """Go back over titles and joined names: in "to Prince Eldred and Konrad", "to" governs them all."""
    while start > begin + 1:
        is_joined = start > begin + 2 and words[start - 2].istitle() and len(words[start - 1]) <= _MAX_JOINER
        if not (words[start - 1].istitle() or is_joined):
            break
        start -= 1
    return start


def ending_examples(
    model: PhraseModel, pairs: Iterable[tuple[Sentence, str]]
) -> Iterator[tuple[NameInContext, str]]:
    """Yield each linked name with its form in the reference, where both sides have it equally often."""
    orthography = model.target.orthography
    for sentence, reference in pairs:
        sources = read_sources(orthography.source, [sentence])
        for name in dict.fromkeys(link.name for link in sentence.links):
            mentions = [(start, stop) for start, stop, other in sources.names if other == name]
            forms = name.find_any_form(reference)
            for span, (start, stop) in (
                zip(mentions, forms, strict=True) if len(mentions) == len(forms) else ()
            ):
                context = name_context(model, sources, 0, span, spell(orthography.target, reference[:start]))
                yield NameInContext(name.text.strip(), context), reference[start:stop]
