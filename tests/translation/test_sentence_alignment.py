import pytest

from exonym.core.annotation import Copy, Example
from exonym.translation.markup.examples import split_example
from exonym.translation.sentence_alignment import align_sentences


@pytest.mark.parametrize(
    ("sources", "targets", "runs"),
    [
        ([20, 80], [25, 90], [(1, 1), (1, 1)]),
        ([20, 80, 40], [22, 45, 44, 45], [(1, 1), (1, 2), (1, 1)]),
        ([30, 30, 90], [20, 30], [(2, 1), (1, 1)]),
        ([20, 150], [150, 20], [(2, 2)]),
        ([100], [20] * 5, []),
        ([], [20], []),
    ],
)
def test_runs_of_like_length_are_paired(sources, targets, runs):
    found = align_sentences(sources, targets)
    assert [(len(sources[source]), len(targets[target])) for source, target in found] == runs


def test_a_pair_is_cut_into_sentences_that_keep_their_copies():
    source = "Stop there! We leave today, and we go to Cologne."
    target = "Bleibt stehen! Wir gehen heute. Es geht nach Köln."
    pairs = split_example(Example(source, target, [Copy((41, 48), " Köln", (45, 49))]))
    assert pairs == [
        Example("Stop there!", "Bleibt stehen!", []),
        Example(source[12:], target[15:], [Copy((29, 36), " Köln", (30, 34))]),
    ]
