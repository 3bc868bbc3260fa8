import numpy as np
import pytest

from exonym.core.graphs import Entity, build_graph
from exonym.induction.bootstrap.arrays import Sides, pair_ends
from exonym.induction.bootstrap.bags import kernels
from exonym.induction.bootstrap.bags.dictionaries import learn_dictionary
from exonym.induction.bootstrap.bags.views import BagKind, ViewRules, ViewSet, text_view
from exonym.induction.bootstrap.evidence import kinds
from exonym.induction.bootstrap.evidence.bag_search import BagSearch
from exonym.induction.bootstrap.evidence.interface import Evidence, Features, Proposals
from exonym.induction.bootstrap.evidence.values import value_items
from exonym.induction.bootstrap.parameters import PARAMETERS
from exonym.induction.interface import Supervision

from .worlds import accepted, evidence_inputs, induce, links, seed_marginals, seeded, twins


def bag_search(graphs, seeds):
    return BagSearch(evidence_inputs(graphs, seeds), kinds.BAG_KINDS)


def everyone(graphs):
    return Sides(*(np.ones(len(graph), np.bool_) for graph in graphs))


def entries_of(bags, entity):
    return [
        (bag, entry)
        for bag in range(*bags.bags_of[entity : entity + 2])
        for entry in range(*bags.entries_of[bag : bag + 2])
    ]


def plain_scores(direction, table, entity):
    """Return the search score of every index entity, by comparing all entries with all."""
    query, index = direction.query, direction.index
    translations = {}
    for bag, entry in entries_of(query, entity):
        scale = (table.query_explainable[bag] + 1) ** -0.5
        for k in range(*table.starts[query.item[entry] :][:2]):
            translations.setdefault(table.item[k], []).append(
                (table.strength[k] * scale, query.relation_type[entry])
            )
    return np.array(
        [
            sum(
                strength
                * table.agreement[kind, index.relation_type[entry]]
                * index.weight[entry]
                / (table.index_explainable[bag] + 1) ** 0.5
                for bag, entry in entries_of(index, other)
                for strength, kind in translations.get(index.item[entry], ())
            )
            for other in range(len(index.bags_of) - 1)
        ]
    )


def test_proposals_are_the_best_by_plain_loops_with_matched_entities_discounted():
    graphs = twins(size=80, dates=True)
    seeds = seeded(graphs, links(graphs)[:25])
    marginals = seed_marginals(graphs, seeds)
    # Without the view of relations, no two items of an entity share a translation, so their scores just add.
    search = BagSearch(evidence_inputs(graphs, seeds), [OnlyNeighbours(), *kinds.BAG_KINDS[1:]])
    asked = ~np.isin(np.arange(len(graphs[0])), marginals.source)
    proposals = search.propose(marginals, Sides(asked, np.zeros(len(graphs[1]), np.bool_)))
    proposed = pair_ends(proposals.by_source)
    assert len(proposals.by_target) == 0
    assert asked[proposed.source].all()
    assert len(proposed.source) > 5 * asked.sum()

    factor = np.where(np.isin(np.arange(len(graphs[1])), marginals.target), PARAMETERS.matched_discount, 1)
    for entity in np.flatnonzero(asked):
        scores = plain_scores(search.directions.source, proposals.learned.source, entity) * factor
        best = np.sort(scores[scores > 0])[::-1][: PARAMETERS.proposals]
        assert scores[proposed.target[proposed.source == entity]] == pytest.approx(best, rel=1e-4)


class OnlyNeighbours(type(kinds.BAG_KINDS[0])):
    rules = kinds.BAG_KINDS[0].rules[:1]


def test_a_search_within_a_small_budget_keeps_to_the_rarest_items():
    def graph(language):
        values = [(("kind", "common"), ("code", f"rare{'ab'[n // 2]}" if n < 4 else "")) for n in range(40)]
        return build_graph(language, [Entity(str(n), literals=own) for n, own in enumerate(values)], [])

    graphs = [graph("en"), graph("de")]
    seeds = seeded(graphs, [("39", "39")])
    search = bag_search(graphs, seeds)

    def proposed():
        ends = pair_ends(search.propose(seed_marginals(graphs, seeds), everyone(graphs)).by_source)
        return [graphs[1].entities[t].id for t in ends.target[ends.source == graphs[0].index["0"]]]

    assert len(proposed()) == PARAMETERS.proposals
    assert set(proposed()[:2]) == {"0", "1"}
    search.budget = 10
    assert sorted(proposed()) == ["0", "1"]


def test_the_compiled_measure_agrees_with_plain_loops():
    graphs = twins(size=60, names=True)
    seeds = seeded(graphs, links(graphs)[:25])
    direction = bag_search(graphs, seeds).directions.source
    marginals = seed_marginals(graphs, seeds)
    s, t = marginals.source, marginals.target
    table = learn_dictionary(direction, marginals)._replace(partner=np.full(len(graphs[0]), -1, np.int32))

    def entries(bags, entity, view):
        owned = [b for b in range(*bags.bags_of[entity : entity + 2]) if bags.view[b] == view]
        return [e for b in owned for e in range(*bags.entries_of[b : b + 2])]

    def explained(a, b, view):
        translations = [
            (table.item[k], table.strength[k], direction.query.relation_type[e])
            for e in entries(direction.query, a, view)
            for k in range(*table.starts[direction.query.item[e] :][:2])
        ]
        return sum(
            direction.index.weight[e]
            * max(
                (
                    x * table.agreement[r, direction.index.relation_type[e]]
                    for i, x, r in translations
                    if i == direction.index.item[e]
                ),
                default=0,
            )
            for e in entries(direction.index, b, view)
        )

    queries, others = np.repeat(s, 2), np.column_stack([t, t[::-1]]).ravel()
    out = np.zeros((len(queries), len(direction.views), kernels.MEASURES), np.float32)
    scratch = kernels.new_translations(direction.query, direction.index, table)
    kernels.measure(
        direction.query, direction.index, table, scratch, queries, others, np.arange(len(queries)), out
    )
    expected = [
        [explained(a, b, view) for view in range(len(direction.views))]
        for a, b in zip(queries, others, strict=True)
    ]
    assert np.count_nonzero(expected) > 50
    assert out[:, :, kernels.EXPLAINED] == pytest.approx(np.array(expected), abs=1e-4)


def test_a_pair_gets_no_credit_for_a_translation_that_it_taught():
    # Two seeds teach that "lake" is "озеро". Each of them may count only on the other.
    names = {
        "en": ["lake a", "lake b", "lake c", *"defghijk"],
        "ru": ["озеро б", "озеро г", "озеро д", *"жзилпфцш"],
    }
    graphs = [
        build_graph(code, [Entity(str(n), x) for n, x in enumerate(own)], []) for code, own in names.items()
    ]
    pairs = seeded(graphs, [(str(n), str(n)) for n in range(11)])
    seeds = pairs[:2] + pairs[3:]
    search = bag_search(graphs, seeds)
    marginals = seed_marginals(graphs, seeds)
    keys = seed_marginals(graphs, pairs[:3]).keys()
    learned = search.propose(marginals, everyone(graphs)).learned
    of_target, _ = search.measure(np.sort(keys), marginals, learned)
    teacher, other_teacher, newcomer = of_target.columns["target.words.explained"][
        np.argsort(np.argsort(keys))
    ]
    weight = np.log1p(11 / 3) / np.log1p(11)
    from_both = np.sqrt((2 - 2 * 2 / 11 - 0.5) / 2)
    from_one = np.sqrt(1 - 1 / 11 - 0.5)
    assert newcomer == pytest.approx(np.log1p(weight * from_both))
    assert teacher == other_teacher == pytest.approx(np.log1p(weight * from_one))


class SameNumber(Evidence):
    """Reads the answers from the ids, which nothing in the product may do."""

    name = "same number"

    def _keys(self):
        return seed_marginals(
            self.inputs.graphs, seeded(self.inputs.graphs, links(self.inputs.graphs))
        ).keys()

    def propose(self, marginals, query_mask):
        keys = self._keys()
        return Proposals(keys, keys)

    def measure(self, keys, marginals, learned):
        same = np.isin(keys, self._keys()).astype(np.float32)
        return [Features({"ids.same": 2 * same}, prior=10 * same, reasons={"same_number": same})]


class Numbers(BagKind):
    name = "ids"
    rules = (ViewRules("ids", spelling=True),)

    def build(self, graph, earlier):
        view, labels = text_view((n, [entity.id[1:]]) for n, entity in enumerate(graph.entities))
        return ViewSet({"ids": view}, {"ids": labels})


def test_a_new_kind_of_evidence_needs_only_its_line_in_the_table(monkeypatch):
    graphs = twins(size=300, edges=0)
    gold = links(graphs)
    monkeypatch.setattr(kinds, "EVIDENCE", (*kinds.EVIDENCE, SameNumber))
    outcome = induce(graphs, Supervision(seeded(graphs, gold[:20])))
    assert accepted(outcome) == set(gold)
    assert {pair.evidence["same_number"] for pair in outcome.pairs} == {1}
    assert "ids.same" in outcome.warm_start.feature_names


def test_a_new_kind_of_bag_needs_only_its_line_in_the_table(monkeypatch):
    graphs = twins(size=300, edges=0)
    gold = links(graphs)
    monkeypatch.setattr(kinds, "EVIDENCE", (lambda inputs: BagSearch(inputs, (*kinds.BAG_KINDS, Numbers())),))
    outcome = induce(graphs, Supervision(seeded(graphs, gold[:20])))
    assert accepted(outcome) == set(gold)
    assert "source.ids.coverage" in outcome.warm_start.feature_names


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("+1815-12-10T00:00:00Z", "1815年12月10日"),
        ("1.0E5", "100000"),
        ("1,084,831 people", "1084831"),
        ("0.50", ".5"),
    ],
)
def test_values_that_are_written_differently_share_an_item(one, other):
    assert value_items(other)[0] in value_items(one)
