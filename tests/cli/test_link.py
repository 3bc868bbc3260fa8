import json
import subprocess
import sys

import pytest

from exonym.cli.main import main

# Whatever is imported goes to standard error.
COMMAND = [sys.executable, "-X", "importtime", "-m", "exonym", "link", "--languages", "en", "ja"]


def test_each_line_is_answered_with_no_project_model_or_server(tmp_path):
    (tmp_path / "terms.tsv").write_text("Cologne\tケルン\nCologne\tコロン\n")
    run = subprocess.run(
        [*COMMAND, "--glossary", "terms.tsv"],
        input="To Köln?\r\n\r\nTo Cologne".encode(),
        capture_output=True,
        check=True,
        cwd=tmp_path,
    )
    names = [json.loads(line)["names"] for line in run.stdout.splitlines()]
    assert [[(name["start"], name["target"]) for name in line] for line in names] == [[], [], [(3, "ケルン")]]
    messages = run.stderr.decode().splitlines()
    assert "! terms.tsv: 1 later translations of the same source, ignored." in messages
    imported = {line.rpartition("|")[2].strip() for line in messages}
    assert "exonym.glossary.linking" in imported
    assert not imported & {"torch", "ray", "numba", "neo4j", "psycopg", "exonym.jobs"}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "--languages SRC TGT --glossary FILE"),
        (["--glossary", "terms.tsv"], "--languages SRC TGT --glossary FILE"),
        (["--glossary", "model"], "model does not exist"),
        (["--languages", "en", "de", "--glossary", "model"], "model does not exist"),
    ],
)
def test_outside_a_project_the_message_names_what_is_missing(tmp_path, monkeypatch, capsys, flags, message):
    (tmp_path / "terms.tsv").write_text("Cologne\tKöln\n")
    monkeypatch.chdir(tmp_path)
    assert main(["link", *flags]) == 2
    assert message in capsys.readouterr().err
