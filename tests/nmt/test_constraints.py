import re

import pytest
import torch

from exonym.core.annotation import Link, Name, Sentence
from exonym.nmt.constraints import final_text, repair
from exonym.nmt.engine import NeuralEngine
from exonym.nmt.markup import source_parts, target_parts
from exonym.nmt.networks import build_network
from exonym.nmt.search import TorchSearcher
from exonym.nmt.subwords import AS, CLOSE, END, OPEN, learn_subwords

SUBWORDS = learn_subwords(["er wohnt in Köln", "wir mögen Wien und Bonn", "大連市に住む"], merges=20)
PRAGUE = Name(" Praha", " Pra", "Pra(?:ha|ze)")


def name(text):
    return Name(text, text, re.escape(text.strip()))


def ids(marked):
    """Brackets stand for the markers."""
    parts = [{"[": OPEN, "]": CLOSE}.get(part, part) for part in re.split(r"([][])", marked)]
    return SUBWORDS.encode_parts([parts])[0]


def test_a_name_is_shown_beside_its_mention_and_marked_in_the_target():
    assert source_parts("in Cologne.", [((3, 10), " Köln")]) == [
        " in",
        OPEN,
        " Cologne",
        AS,
        " Köln",
        CLOSE,
        ".",
        END,
    ]
    assert target_parts("(Köln)", [((1, 5), " Köln")]) == [" (", OPEN, "Köln", CLOSE, ")", END]


@pytest.mark.parametrize(
    ("output", "names", "text", "missing"),
    [
        (" in[ Köln]", [name(" Köln")], "in Köln", []),
        (" in[ Kölnn].", [name(" Köln")], "in Köln.", []),
        (" ([Kön])", [name(" Köln")], "(Köln)", []),
        (" in[Köln]", [name(" Köln")], "in Köln", []),
        (" in Köln", [name(" Köln")], "in Köln", []),
        ("[ Wienn] und[ Bon]", [name(" Bonn"), name(" Wien")], "Wien und Bonn", []),
        ("[ Wien] und[ Wien]", [name(" Bonn"), name(" Wien")], "Wien und Bonn", []),
        (" in[ Wien] und] [", [name(" Wien"), name(" Bonn")], "in Wien und ", [name(" Bonn")]),
        (" v[ Praze]", [PRAGUE], "v Praze", []),
        (" v[ Plze]", [PRAGUE], "v Praze", []),
        (" v[ Plzni]", [PRAGUE], "v Praha", []),
        (" [大連市]市に住む", [name("大連市")], "大連市に住む", []),
        (" [大連市]市長", [name("大連市")], "大連市市長", []),
    ],
)
def test_badly_copied_names_are_mended_and_missing_ones_reported(output, names, text, missing):
    draft = repair(ids(output), names, SUBWORDS)
    assert (final_text(draft.ids, SUBWORDS), draft.missing) == (text, missing)


def test_even_an_untrained_network_writes_every_name(any_shape):
    torch.manual_seed(0)
    network = build_network(any_shape, len(SUBWORDS)).eval()
    engine = NeuralEngine(network, SUBWORDS, 40, TorchSearcher(network, 2))
    names = [name(" Bonn"), name(" 𠮷野"), name(" Wien"), PRAGUE]
    links = [Link(2 * place, 2 * place + 1, wanted) for place, wanted in enumerate(names)]
    with_names, _ = engine.translate([Sentence("a b c d", links), Sentence("a")])
    assert all(wanted.find(with_names) for wanted in names)
