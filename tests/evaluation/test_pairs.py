import pytest

from exonym.evaluation.pairs import LinkScores, score_links, score_sample


def test_only_pairs_that_touch_a_link_are_judged_and_only_findable_links_are_missed():
    findable = {("a", "A"), ("b", "B")}
    pairs = {("a", "A"), ("b", "X"), ("y", "C"), ("y", "Y")}
    scores = score_links(pairs, findable | {("c", "C")}, findable, {"a": ["A"], "b": ["X", "B"]})
    assert scores == LinkScores(4, 3, 2, pytest.approx(1 / 3), 0.5, 0.5, 1.0)


def test_a_sample_gives_wilsons_interval():
    scores = score_sample(45, 50)
    assert (scores.precision, scores.low, scores.high) == pytest.approx((0.9, 0.7864, 0.9565), abs=1e-4)
