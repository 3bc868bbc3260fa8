import io
import itertools
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exonym.core.bundles import read_bundle, write_bundle
from exonym.core.graphs import Entity, build_graph
from exonym.core.pairs import Seed
from exonym.core.progress import Step
from exonym.induction.bootstrap import kernels
from exonym.induction.bootstrap.acceptance import how_many
from exonym.induction.bootstrap.beliefs import Beliefs, match
from exonym.induction.bootstrap.dictionaries import learn_dictionary
from exonym.induction.bootstrap.pipeline import directions, induce_bootstrap
from exonym.induction.bootstrap.values import value_items
from exonym.induction.bootstrap.views import profile_graphs
from exonym.induction.bootstrap.warm_start import WARM_START_TYPES, remap
from exonym.induction.interface import Supervision
from exonym.induction.settings import InductionSettings
from exonym.servers.ray.map import ray_map

# A script that shares no sound with the Latin one, so that only a learned transliteration can read it.
CIPHER = str.maketrans("bdgklmnprstaeiou", "цщфжхшзчюяйоуаие")


def twins(size=1200, edges=4, shared=0.8, names=False, dates=False):
    """Return two views of one random world. Entity `sN` is entity `tN`, where both exist."""
    draw = random.Random(0)
    world = [
        (n, draw.randrange(8), int(size * draw.random() ** 2)) for n in range(size) for _ in range(edges)
    ]
    words = [
        "".join(draw.choice("bdgklmnprst") + draw.choice("aeiou") for _ in range(4)) for _ in range(size)
    ]
    days = [(draw.randint(1900, 2000), draw.randint(1, 12), draw.randint(1, 28)) for _ in range(size)]
    graphs = []
    for side, language, date in (("s", "en", "{}-{:02}-{:02}"), ("t", "ru", "{}年{}月{}日")):
        kept = {n for n in range(size) if draw.random() < shared}
        entities = [
            Entity(
                f"{side}{n}",
                (words[n] if side == "s" else words[n].translate(CIPHER)) * names,
                literals=((f"{side}born", date.format(*days[n])),) * dates,
            )
            for n in kept
        ]
        triples = [(f"{side}{h}", f"{side}r{r}", f"{side}{t}") for h, r, t in world if {h, t} <= kept]
        graphs.append(build_graph(language, entities, [triple for triple in triples if draw.random() < 0.85]))
    return graphs


def links(graphs):
    return sorted((key, f"t{key[1:]}") for key in graphs[0].index if f"t{key[1:]}" in graphs[1].index)


def seeded(graphs, pairs, origin="file"):
    return [Seed(graphs[0].index[s], graphs[1].index[t], 1.0, origin) for s, t in pairs]


def induce(graphs, supervision, parallel=map, **settings):
    return induce_bootstrap(graphs, supervision, InductionSettings(**settings), Step(""), parallel)


def accepted(outcome):
    return {(pair.source_id, pair.target_id) for pair in outcome.pairs if pair.accepted}


def score(graphs, seeds=150, **settings):
    gold = links(graphs)
    found = accepted(induce(graphs, Supervision(seeded(graphs, gold[:seeds])), **settings)) - set(
        gold[:seeds]
    )
    right = len(found & set(gold))
    return right / max(len(found), 1), right / (len(gold) - seeds)


def test_structure_alone_finds_the_pairs_and_leaves_the_entities_without_a_counterpart():
    precision, recall = score(twins(), precision=0.95)
    assert precision > 0.94
    assert recall > 0.85


@pytest.mark.parametrize("asked", [0.8, 0.95])
def test_the_precision_is_about_as_asked_where_a_third_have_no_counterpart(asked):
    precision, recall = score(twins(size=4000, edges=3, shared=0.7), seeds=900, precision=asked)
    assert precision == pytest.approx(asked, abs=0.06)
    assert recall > 0.2


def test_an_unknown_script_is_learned_unless_names_are_off():
    graphs = twins(edges=1, names=True)
    assert min(score(graphs)) > 0.9
    assert score(graphs, use_names=False)[1] < 0.5


def test_literal_values_pair_entities_that_have_no_edges():
    assert min(score(twins(edges=0, dates=True), precision=0.97)) > 0.9


def test_nothing_is_learned_from_ids_that_correspond():
    assert score(twins(edges=0)) == (0, 0)


def test_wrong_seeds_are_overruled_but_reviews_are_not():
    graphs = twins(shared=1)
    gold = links(graphs)
    wrong = [(gold[n][0], gold[n + 1][1]) for n in range(200, 260, 2)]
    seeds = seeded(graphs, gold[:200] + wrong[1:]) + seeded(graphs, wrong[:1], "review")
    refused = [(seed.source, seed.target) for seed in seeded(graphs, gold[300:301])]
    outcome = induce(graphs, Supervision(seeds, refused))
    assert accepted(outcome) & set(wrong) == {wrong[0]}
    assert accepted(outcome) >= set(gold[:190]) | set(gold[202:260])
    assert gold[300] not in accepted(outcome)
    assert outcome.summary["seeds_overruled"] == 29


def test_ray_gives_the_same_pairs(ray_started):
    graphs = twins(size=400, names=True, dates=True)
    supervision = Supervision(seeded(graphs, links(graphs)[:40]))
    assert accepted(induce(graphs, supervision, ray_map)) == accepted(induce(graphs, supervision))


def test_an_alias_gets_its_entitys_partner_and_a_tiny_graph_admits_it_cannot_estimate():
    def graph(language, *triples):
        return build_graph(
            language, [Entity(n, n) for n in {end for t in triples for end in t[::2]}], triples
        )

    graphs = [
        graph("zh", ("阿司匹林", "alias", "乙酰水杨酸"), ("阿司匹林", "治疗", "头痛")),
        graph("en", ("aspirin", "treats", "headache"), ("aspirin", "maker", "Bayer")),
    ]
    seeds = seeded(graphs, [("阿司匹林", "aspirin"), ("头痛", "headache")])
    outcome = induce(graphs, Supervision(seeds, alias_relations=([graphs[0].relations.index("alias")], [])))
    assert {(p.target, p.origin) for p in outcome.pairs if p.source == "乙酰水杨酸"} == {("aspirin", "alias")}
    assert outcome.summary["precision_estimated"] is None
    assert "too little evidence" in outcome.warnings[0]


@given(st.lists(st.floats(-4, 4), min_size=4, max_size=4))
def test_beliefs_are_the_marginals_over_all_matchings_of_a_chain(log_odds):
    source, target = np.array([0, 1, 1, 2]), np.array([0, 0, 1, 1])
    matchings = [
        m for m in itertools.product((0, 1), repeat=4) if not any(a and b for a, b in itertools.pairwise(m))
    ]
    weights = np.exp(np.array(matchings) @ log_odds)
    expected = weights @ np.array(matchings) / weights.sum()
    assert match((3, 2), source, target, np.array(log_odds)).probability == pytest.approx(expected, abs=1e-5)


def without(graph, gone):
    ids = list(graph.index)
    triples = [(ids[h], graph.relations[r], ids[t]) for h, r, t in graph.triples.tolist()]
    kept = [entity for entity in graph.entities if entity.id not in gone]
    return build_graph(graph.language, kept, [triple for triple in triples if gone.isdisjoint(triple)])


def test_a_warm_start_pairs_new_entities_as_a_cold_one_would_until_too_much_has_changed():
    graphs, settings = twins(names=True), InductionSettings()
    gold = [link for link in links(graphs) if int(link[0][1:]) > 100]
    seeds, new = gold[:150], gold[-15:]

    def start_from(missing):
        earlier = [without(graph, {end for link in missing for end in link}) for graph in graphs]
        memory = induce(earlier, Supervision(seeded(earlier, seeds))).warm_start
        write_bundle(file := io.BytesIO(), memory)
        file.seek(0)
        return remap(read_bundle(file, *WARM_START_TYPES), graphs, supervision)

    supervision = Supervision(seeded(graphs, seeds))
    warm, cold = (
        induce_bootstrap(graphs, supervision, settings, Step(""), map, start_from(new)),
        induce(graphs, supervision),
    )
    found = [{(p.source_id, p.target_id) for p in outcome.pairs if p.accepted} for outcome in (warm, cold)]
    assert len(found[0] & set(new)) >= len(found[1] & set(new)) - 1 > 10
    assert len(found[0] & set(gold)) == pytest.approx(len(found[1] & set(gold)), rel=0.01)
    assert len(found[0]) == pytest.approx(len(found[1]), rel=0.03)
    assert warm.summary["rounds"] < cold.summary["rounds"]
    assert start_from(gold[-200:]) is None


def test_the_compiled_measure_agrees_with_plain_loops():
    graphs = twins(size=60, names=True)
    seeds = seeded(graphs, links(graphs)[:25])
    way = directions(profile_graphs(graphs, True, map))[0]
    s, t = np.array([(seed.source, seed.target) for seed in seeds], np.int32).T
    sure = np.ones(len(s), np.float32)
    beliefs = Beliefs(tuple(map(len, graphs)), s, t, sure, sure)
    table = learn_dictionary(way, beliefs)._replace(partner=np.full(len(graphs[0]), -1, np.int32))

    def entries(bags, entity, view):
        owned = [b for b in range(*bags.bags_of[entity : entity + 2]) if bags.view[b] == view]
        return [e for b in owned for e in range(*bags.entries_of[b : b + 2])]

    def explained(a, b, view):
        offers = [
            (table.item[k], table.strength[k], way.mine.role[e])
            for e in entries(way.mine, a, view)
            for k in range(*table.starts[way.mine.item[e] :][:2])
        ]
        return sum(
            way.theirs.weight[e]
            * max(
                (x * table.roles[r, way.theirs.role[e]] for i, x, r in offers if i == way.theirs.item[e]),
                default=0,
            )
            for e in entries(way.theirs, b, view)
        )

    asking, others = np.repeat(s, 2), np.column_stack([t, t[::-1]]).ravel()
    out = np.zeros((len(asking), len(way.views), kernels.MEASURES), np.float32)
    marks = kernels.new_marks(way.mine, way.theirs, table)
    kernels.measure(way.mine, way.theirs, table, marks, asking, others, np.arange(len(asking)), out)
    expected = [
        [explained(a, b, view) for view in range(len(way.views))] for a, b in zip(asking, others, strict=True)
    ]
    assert np.count_nonzero(expected) > 50
    assert out[:, :, kernels.EXPLAINED] == pytest.approx(np.array(expected), abs=1e-4)


@pytest.mark.parametrize(("precision", "count"), [(0.99, 2), (0.9, 4), (0.79, 5)])
def test_pairs_are_accepted_while_their_mean_confidence_holds(precision, count):
    assert how_many(np.array([1, 1, 0.9, 0.8, 0.3, 0.001]), precision) == count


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
