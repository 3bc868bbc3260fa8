import re
from pathlib import Path

import pytest
from sqlalchemy import text

PAGE = (Path(__file__).parents[2] / "docs/queries.md").read_text()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_each_query_in_the_manual_gives_its_answer(project, tmp_path):
    with (tmp_path / "en.tsv").open("a") as graph:
        graph.write("Geneva (Illinois)\tnear\tChicago\n")
    project.induce()
    found = [
        [list(row.values()) for row in project.cypher(q)] for q in re.findall("```cypher(.*?)```", PAGE, re.S)
    ]
    unseen, single, neighbours, relations, shared, alias, added, dropped = found
    assert {tuple(row[:2]) for row in unseen} == {("Nuremberg", "Nürnberg"), ("Milan", "Mailand")}
    assert ["Chicago", 1] in single
    assert neighbours == [["IN", "Germany", "LIEGT_IN", "Deutschland"]]
    assert relations == [["IN", "LIEGT_IN", 7]]
    assert [(name, sorted(ids)) for name, ids in shared] == [("Geneva", ["Geneva", "Geneva (Illinois)"])]
    assert (alias, added, dropped) == ([[["Milano"]]], [["Turin"]], [])
    project.refresh()
    assert (project.lookup("Milano")[0]["id"], project.lookup("Turin")[0]["id"]) == ("Milan", "turin")

    with project._session() as workspace:
        pairs, sentences = (
            workspace.servers.postgres().execute(text(q)) for q in re.findall("```sql(.*?)```", PAGE, re.S)
        )
    assert len(pairs) == 10
    assert ("Cologne is big", "Köln ist groß") in sentences
