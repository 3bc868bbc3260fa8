import io

import pytest

from exonym.cli import output
from exonym.cli.main import main
from exonym.cli.progress import TerminalProgress


def test_columns_line_up_in_any_script(capsys):
    output.show([{"name": "京都", "share": 0.5}, {"name": "Köln", "share": None}, {"other": ["a", "b"]}])
    assert capsys.readouterr().out == "name  share\n京都  0.5\nKöln  -\n\nother\na; b\n"


@pytest.mark.parametrize("environment", [{}, {"COLUMNS": "20", "FORCE_COLOR": "1"}, {"TERM": "dumb"}])
def test_a_wide_row_is_neither_cut_nor_wrapped(capsys, monkeypatch, environment):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    text = " ".join(["word"] * 500)
    output.show({"first_key": text, "b": 0})
    assert capsys.readouterr().out == f"first key  {text}\nb          0\n"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("[red]a[/red] [/] :smile: \\[", "[red]a[/red] [/] :smile: \\["),
        ("a\x1b[2J\x9b\x07b", r"a\x1b[2J\x9b\x07b"),
        ("a\r\n\tb\u202e", r"a\r\n\tb\u202e"),
        ("می\u200cروم", "می\u200cروم"),
    ],
)
def test_users_text_stays_text(capsys, text, shown):
    output.show([{text: text}])
    output.show_lookup([{"name": text, "language": "en", "paraphrases": []}])
    assert capsys.readouterr().out == f"{shown}\n{shown}\n{shown} (en)\n"
    assert output.one_line({"name": text}) == f"name: {shown}"


def test_it_does_in_warnings_and_errors_too(capsys):
    TerminalProgress().warn("[red]\x1b[2J")
    main(["link", "--languages", "en", "de", "--glossary", "\x1b[2J.tsv"])
    warning, error = capsys.readouterr().err.splitlines()
    assert warning == r"! [red]\x1b[2J"
    assert error.startswith(r"exonym: \x1b[2J.tsv does not exist")


def test_a_terminal_that_lacks_a_letter_gets_its_escape(monkeypatch):
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(shown := io.BytesIO(), "latin-1", write_through=True))
    output.show({"Köln": "京"})
    assert shown.getvalue() == b"K\xf6ln  \\u4eac\n"


def test_an_empty_result_prints_nothing(capsys):
    output.show({})
    output.show([])
    assert capsys.readouterr().out == ""
