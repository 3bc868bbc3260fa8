import pytest

from exonym.core.graphs import SAME_AS, Entity, build_graph
from exonym.core.progress import Step
from exonym.graph.contents import describe, read_contents
from exonym.graph.export import write_graph
from exonym.graph.settings import GraphSettings

LITERALS = (("http://e.org/size", "5"), (SAME_AS, "http://o.org/1"))
ENTITIES = [
    Entity("http://e.org/555%", 'The "Titan"', "moon", ("a\\b",), LITERALS),
    Entity("http://e.org/Q2", "Köln"),
]
EDGE = (ENTITIES[0].id, "http://e.org/near", ENTITIES[1].id)


@pytest.mark.parametrize("name", ["graph.nt", "graph.tsv.gz"])
def test_a_written_graph_loads_as_it_was(tmp_path, name):
    settings = GraphSettings(literal_relations=("size",))
    assert write_graph(tmp_path / name, build_graph("en", ENTITIES, [EDGE])) == 6
    contents = read_contents(tmp_path / name, "en", settings, Step(""))
    assert contents.edges == {EDGE}
    assert {describe(key, "", facts, settings) for key, facts in contents.facts.items()} == set(ENTITIES)
