from exonym.evaluation.analyses import Comparison
from exonym.evaluation.report import Sweep, write_report
from exonym.evaluation.trials import Benchmark, Outputs, Trial

REFERENCES = ["wir sind in Köln", "wir sind in Bonn", "wir sind in <b>Wien</b>"]
NAMES = [("Cologne", "Köln"), ("Bonn", "Bonn"), ("Vienna", "<b>Wien</b>")]
UNSEEN = [True, True, False]


def trial(system, lines, *more):
    return Trial(system, 10, dict.fromkeys(("test", "names"), Outputs(lines, [[]] * 3)), *more)


COMPARISON = Comparison(
    "de",
    [
        Benchmark("test", ["<script>"] * 3, REFERENCES, unseen=UNSEEN),
        Benchmark("names", ["<script>"] * 3, REFERENCES, NAMES, UNSEEN),
    ],
    [
        trial("plain", ["x", "x", REFERENCES[2]]),
        trial("taught", [REFERENCES[0], "x", REFERENCES[2]], "plain", [True, False, True]),
    ],
)


def test_accuracy_is_split_by_kind_of_entity():
    assert [tuple(row.values())[1:] for row in COMPARISON.accuracy_by_kind()] == [
        ("induced K−D", 1, 0, 1),
        ("un-induced K−D", 1, 0, 0),
        ("K+D", 1, 1, 1),
    ]


def test_bleu_is_split_by_unseen_entities():
    plain, taught = COMPARISON.bleu_by_unseen()
    assert (plain["lines_with"], plain["bleu_with"], round(plain["bleu_without"])) == (2, 0, 100)
    assert taught["bleu_with"] > 0


def test_users_text_stays_text(tmp_path):
    sweep = Sweep("context_distance", [{"context_distance": None, "dev_bleu": 1.0}] * 2, 0)
    write_report(tmp_path / "report.html", "<i>mine", {}, COMPARISON, COMPARISON.scores(), [sweep])
    page = (tmp_path / "report.html").read_text()
    assert "<mark>&lt;b&gt;Wien&lt;/b&gt;</mark>" in page
    assert not [tag for tag in ("<script", "<i>", "<b>Wien") if tag in page]
