import pytest

from exonym import ExonymError
from exonym.evaluation.names import false_insertions, name_accuracy


@pytest.mark.parametrize(
    ("output", "name", "accuracy"),
    [
        ("彼は雲南省に行った", "雲南省", 1),
        ("彼は雲南に行った", "雲南省", 0),
        ("雲南\u3000省 に", "雲南省", 1),
        ("ＮＨＫの番組", "nhk", 1),
        ("in Ko\u0308ln", "Köln", 1),
        ("GIESSEN", "Gießen", 1),
        ("NewYork", "New York", 1),
        ("", "Köln", 0),
    ],
)
def test_the_matching_rule(output, name, accuracy):
    assert name_accuracy([output], [name]) == accuracy


def test_each_output_is_judged_by_its_own_name():
    assert name_accuracy(["Köln", "Wien", "Prag", "Rom"], ["Köln", "Prag", "Wien", "Bern"]) == 0.25


@pytest.mark.parametrize(("outputs", "names"), [([], []), (["a"], []), (["a"], [" "])])
def test_missing_names_are_refused(outputs, names):
    with pytest.raises(ExonymError):
        name_accuracy(outputs, names)


def test_false_insertions_count_each_name_applied():
    assert false_insertions([["Köln", "Wien"], [], ["Rom", "Bern"]], ["in KÖLN", "Wien", "Rom, Bern"]) == 0.25
    assert false_insertions([[]], ["Köln"]) is None
