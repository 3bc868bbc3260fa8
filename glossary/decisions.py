"""What people have decided, and how it overrules induction."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal

from ..core.pairs import Pair
from ..corpus.casing import cased_key
from ..corpus.folding import fold
from ..corpus.names import NameIndex, Names

Decision = Literal["accepted", "rejected", "corrected", "do-not-translate", "undecided"]


@dataclass(frozen=True, slots=True)
class Review:
    """A decision about a pair. A term from a termbase has no ids, and its translation is the correction."""

    decision: Decision
    source_id: str
    target_id: str
    source: str
    target: str
    correction: str = ""

    @property
    def subject(self) -> tuple[str, str]:
        """What the decision is about: the source's id, or else its text, in which case counts."""
        return (self.source_id, "") if self.source_id else ("", cased_key(self.source))

    @property
    def translation(self) -> str:
        """The target text that an approval gives."""
        if self.decision == "accepted":
            return self.target
        return self.correction if self.decision == "corrected" else self.source


@dataclass(frozen=True)
class ReviewedPairs:
    """The decisions that stand, resolved to entities."""

    approved: Sequence[Pair] = ()
    """An id is empty where the text names no single entity."""
    rejected: frozenset[tuple[str, str]] = frozenset()
    taken_targets: frozenset[str] = frozenset()
    """The target ids of accepted pairs. Terms and corrections take none: names may share a translation."""


def current_reviews(history: Iterable[Review]) -> list[Review]:
    """Return the decisions that no later one has replaced, oldest first.

    A source has at most one approved translation, and any number of rejected partners. Turkey and turkey are
    two sources, but where only one is approved, either spelling takes that back.
    """
    approved: dict[tuple[str, str], tuple[int, Review]] = {}
    rejected: dict[tuple[tuple[str, str], str], tuple[int, Review]] = {}
    last_approved: dict[tuple[str, str], tuple[str, str]] = {}
    for age, review in enumerate(history):
        subject = review.subject
        in_any_case = subject if review.source_id else ("", fold(review.source))
        partner = review.target_id or fold(review.target)
        rejected.pop((in_any_case, partner), None)
        if review.decision not in ("rejected", "undecided"):
            approved[subject] = age, review
            last_approved[in_any_case] = subject
            continue
        if subject not in approved:
            subject = last_approved.get(in_any_case, subject)
        if subject in approved and _overturns(review, approved[subject][1]):
            del approved[subject]
        if review.decision == "rejected":
            rejected[in_any_case, partner] = age, review
    return [
        review for _, review in sorted([*approved.values(), *rejected.values()], key=lambda item: item[0])
    ]


def _overturns(later: Review, approval: Review) -> bool:
    if later.target_id or approval.target_id:
        return later.target_id == approval.target_id
    return fold(later.target) in ("", fold(approval.correction or approval.source))


def resolve_reviews(reviews: Iterable[Review], names: Names) -> ReviewedPairs:
    """Turn standing decisions into pairs, finding the entities that were given by name."""
    source_names, target_names = names
    approved: dict[tuple[str, str], Pair] = {}
    rejected = set()
    for review in reviews:
        source_id = review.source_id or source_names.identify(review.source)
        target_id = review.target_id or target_names.identify(review.target)
        target = review.target
        key = (source_id, cased_key(review.source))
        if review.decision == "rejected":
            rejected.update(
                product(
                    _entity_ids(source_names, review.source_id, review.source),
                    _entity_ids(target_names, review.target_id, target),
                )
            )
            if target_id and key in approved and approved[key].target_id == target_id:
                del approved[key]
            continue
        if review.decision != "accepted":
            target = review.translation
            # The entities stay paired if the new text is another name of the same target.
            candidates = _entity_ids(target_names, "", target)
            target_id = target_id if target_id in candidates else target_names.identify(target)
        if not (review.source_id or target_id or _is_own_name(source_names, source_id, review.source)):
            source_id = ""  # A term such as "apple" or "NYC" only looks like an entity, or is not all of it.
        rejected.discard((source_id, target_id))
        approved.pop(key, None)
        evidence = {"decision": review.decision}
        approved[key] = Pair(source_id, target_id, review.source, target, "review", 1.0, evidence=evidence)
    taken_targets = frozenset(pair.target_id for pair in approved.values() if only_accepted(pair))
    return ReviewedPairs(list(approved.values()), frozenset(rejected), taken_targets)


def only_accepted(pair: Pair) -> bool:
    """Whether a person confirmed two entities, without giving any wording."""
    return pair.evidence.get("decision") == "accepted"


def _is_own_name(index: NameIndex, identifier: str, text: str) -> bool:
    entity = index.graph.find(identifier)
    return text in (entity.id, entity.name, entity.title)


def _entity_ids(index: NameIndex, identifier: str, text: str) -> set[str]:
    return {identifier} if identifier else {index.graph.entities[n].id for n in index.resolve(text)}


def apply_reviews(pairs: Sequence[Pair], decided: ReviewedPairs) -> list[Pair]:
    """Put the approved pairs in place of all that contradict them, and drop the rejected ones."""
    sources = {pair.source_id for pair in decided.approved}
    approved = {(pair.source_id, pair.target_id) for pair in decided.approved}
    kept = [
        pair
        for pair in pairs
        if pair.source_id not in sources
        and pair.origin != "review"  # A run holds the approvals of its day, which may have been taken back.
        and (pair.source_id, pair.target_id) not in decided.rejected
        and (pair.origin == "alias" or pair.target_id not in decided.taken_targets)
    ]
    # An alias stands only as long as the pair that it extends.
    bases = {p.source_id for p in kept if not p.via}
    bases |= {p.source_id for p in pairs if not p.via and (p.source_id, p.target_id) in approved}
    return [*decided.approved, *(pair for pair in kept if not pair.via or pair.via in bases)]
