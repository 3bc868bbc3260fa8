import pytest

from exonym.translation.llm.answers import Answer, read_answer
from exonym.translation.llm.protocol import Reply

SOURCE = "The town is very big."
RIGHT = "Die Stadt ist sehr groß."


def read(text, source=SOURCE, languages=("en", "de"), **reply):
    return read_answer(Reply(text, **reply), source, languages, "")


@pytest.mark.parametrize(
    "wrapping",
    [
        "{}",
        "<translation>\r\n{}\r\n</translation>\n",
        "<translation>{}",
        "{}</translation>",
        "Sure! Here it is:\n\n<translation>{}</translation>\nAnything else?",
        "```xml\n<translation>{}</translation>\n```",
        "<translation>{}</translation> I put it in <translation> tags.",
        "```german\n{}\n```",
        "```{}```",
        '"{}"',
        "<think>Perhaps <translation>Dorf</translation>?\nNo.</think>\n\n{}",
        "The template has opened the block.</think>{}",
        "[THINK]Hm.[/THINK]{}",
    ],
)
def test_what_surrounds_a_translation_is_taken_off(wrapping):
    assert read(wrapping.format(RIGHT)) == Answer(RIGHT, [])


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("", "empty"),
        ("<think>Let me see", "empty"),
        (f"Gerne!\n{RIGHT}", "more than"),
        (f"Here is the translation: {RIGHT}", "more than"),
        (f"{RIGHT} (Note: or Ort.)", "more than"),
        ("I'm sorry, but I can't help with that.", "more than"),
        (f"<source>{RIGHT}</source>", "more than"),
        (f"<translation>{RIGHT * 20}</translation>", "more than"),
        (SOURCE, "untranslated"),
        (f"\x1b[2J{RIGHT}", "garbled"),
        ("Der Schlüssel ist [key].", "garbled"),
    ],
)
def test_what_is_not_just_a_translation_has_a_fault(text, fault):
    answer = read(text)
    assert [fault in found for found in answer.faults] == [True]
    assert "\x1b" not in answer.text


def test_an_answer_is_cut_off_only_if_its_translation_is():
    assert read("<translation>Die St", truncated=True) == Answer(
        "Die St", ["The model's answer was cut off."]
    )
    assert read(f"<translation>{RIGHT}</translation> Note th", truncated=True) == Answer(RIGHT, [])


@pytest.mark.parametrize(
    ("source", "text", "languages"),
    [
        ('"Run!"', "„Lauf!“", ("en", "de")),
        ("Say yes or no", '"Ja" oder "Nein"', ("en", "de")),
        ("```\nrun it\n```", "```\nstarte es\n```", ("en", "de")),
        ("Close it with </think> here", "Schließe es hier mit </think>", ("en", "de")),
        ("One.\n\nTwo.", "Eins.\n\nZwei.", ("en", "de")),
        ("Open Google Translate", "Google Translate öffnen", ("en", "de")),
        ("Hier ist die Übersetzung: gut", "Here is the translation: good", ("de", "en")),
        ("Tut mir leid, das geht nicht.", "I'm sorry, I can't.", ("de", "en")),
        ("Bank of New York Mellon", "Bank of New York Mellon", ("en", "de")),
        (SOURCE, SOURCE, ("en-US", "en-GB")),
        ("禅", "Zen Buddhism", ("ja", "en")),
    ],
)
def test_a_right_translation_that_looks_like_a_fault_is_kept(source, text, languages):
    assert read(text, source, languages) == Answer(text, [])
