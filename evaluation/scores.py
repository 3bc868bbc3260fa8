"""BLEU and chrF, by sacreBLEU."""

from collections.abc import Sequence
from dataclasses import dataclass

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from sacrebleu.significance import PairedTest

from ..core.errors import ExonymError
from ..core.languages import CHINESE, LETTERWISE, base_language

_TOKENISERS = {
    "ja": "ja-mecab",
    "ko": "ko-mecab",
    **dict.fromkeys(CHINESE, "zh"),
    **dict.fromkeys(LETTERWISE, "char"),
}


@dataclass(frozen=True)
class Scores:
    """Both scores run from 0 to 100."""

    bleu: float
    chrf: float
    bleu_signature: str
    chrf_signature: str


def corpus_scores(outputs: Sequence[str], references: Sequence[str], language: str) -> Scores:
    """Score outputs in `language`. BLEU ignores case, as in Zhao et al.; chrF is sacreBLEU's default."""
    if len(outputs) != len(references):
        raise ExonymError(
            f"There are {len(outputs)} translations but {len(references)} references. Give one for each."
        )
    if not outputs:
        raise ExonymError("There are no sentences to score. Give a test set with at least one pair.")
    bleu = _bleu(language)
    chrf = CHRF()
    return Scores(
        bleu=bleu.corpus_score(outputs, [references]).score,
        chrf=chrf.corpus_score(outputs, [references]).score,
        bleu_signature=str(bleu.get_signature()),
        chrf_signature=str(chrf.get_signature()),
    )


def corpus_bleu(outputs: Sequence[str], references: Sequence[str], language: str) -> float | None:
    return _bleu(language).corpus_score(outputs, [references]).score if outputs else None


def p_value(
    outputs: Sequence[str], baseline: Sequence[str], references: Sequence[str], language: str
) -> float:
    """How likely chance alone is to move BLEU this far, either way, by Koehn's paired bootstrap."""
    if corpus_bleu(outputs, references, language) == corpus_bleu(baseline, references, language):
        return 1.0  # sacreBLEU counts only samples that differ by more, and would call this significant.
    systems: list[tuple[str, Sequence[str]]] = [("baseline", baseline), ("system", outputs)]
    _, results = PairedTest(systems, {"BLEU": _bleu(language)}, [references], "bs", n_samples=1000)()
    return float(results["BLEU"][1].p_value)  # pyright: ignore[reportAttributeAccessIssue, reportArgumentType]


def _bleu(language: str) -> BLEU:
    # `force` silences a warning about text that looks tokenised, which some users' corpora are.
    return BLEU(lowercase=True, force=True, tokenize=_TOKENISERS.get(base_language(language), "13a"))
