import uuid

import pytest

from exonym import ExonymError
from exonym.formats.lines import read_lines

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def test_a_graph_in_the_users_neo4j_is_paired_followed_and_never_touched(project, tmp_path, services):
    label, query = f"Ort `{uuid.uuid4().hex}", services.neo4j().execute_query
    add = (
        "MERGE (a:$($label) {titel: $city}) MERGE (b:$($label) {titel: $land}) "
        "CREATE (a)-[:LIEGT_IN]->(b), (a)-[:HAT]->(:Bahnhof)"
    )
    for city, _, land in map(str.split, read_lines(tmp_path / "de.tsv")):
        query(add, label=label, city=city, land=land)
    query("MATCH (n:$($label) {titel: 'Wien'}) SET n.auch = ['Vindobona', '']", label=label)

    def theirs():
        every = "MATCH (n:$($label)) RETURN properties(n), labels(n), [(n)-[r]-() | [type(r), properties(r)]]"
        return query(every, label=label).records

    config, before = tmp_path / "exonym.toml", theirs()
    text = config.read_text().replace('target = [\n    "de.tsv",\n]', "")
    section = f'[target_nodes]\nlabels = "{label}"\nalias_properties = "auch"\n'
    config.write_text(text + section)
    with pytest.raises(ExonymError, match=r"no node labelled Ort .* that has `name`"):
        project.refresh()
    config.write_text(text + section + 'name_property = "titel"\n')
    assert project.refresh()["added"] == 11
    assert project.lookup("Vindobona")[0]["partners"][0]["name"] == "Vienna"
    assert theirs() == before

    query("MATCH (n:$($label) {titel: 'Mailand'}) SET n.titel = 'Milano'", label=label)
    assert project.refresh()["run"] == project.refresh()["run"] == 2
    assert project.lookup("Milan")[0]["glossary"] == "Milan → Milano"
