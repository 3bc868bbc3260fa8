"""BLEU and chrF, by sacreBLEU."""

from collections.abc import Sequence
from dataclasses import dataclass

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from ..core.errors import ExonymError
from ..core.languages import base_language

_TOKENISERS = {"zh": "zh", "ja": "ja-mecab"}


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
    # `force` silences a warning about text that looks tokenised, which some users' corpora are.
    bleu = BLEU(lowercase=True, force=True, tokenize=_TOKENISERS.get(base_language(language), "13a"))
    chrf = CHRF()
    return Scores(
        bleu=bleu.corpus_score(outputs, [references]).score,
        chrf=chrf.corpus_score(outputs, [references]).score,
        bleu_signature=str(bleu.get_signature()),
        chrf_signature=str(chrf.get_signature()),
    )
