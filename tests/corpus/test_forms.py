import pytest

from exonym.corpus.convention import Convention
from exonym.corpus.inflection import Inflection
from exonym.corpus.tokens import Tokeniser
from exonym.glossary.linking import target_name

CASES = [
    ("de", "Datenbank", "Alle Datenbanken laufen.", "Datenbanken"),
    ("de", "Speicher", "Der Arbeitsspeicher ist voll.", "Arbeitsspeicher"),
    ("de", "Stadt", "In den Städten.", "Städten"),
    ("de", "Schwarzes Meer", "am Schwarzen Meer", "Schwarzen Meer"),
    ("de", "Cloud Dienst", "des Cloud-Dienstes", "Cloud-Dienstes"),
    ("de", "Tor", "Der Motor läuft.", None),
    ("de", "Köln", "Nach Koln.", None),
    ("de", "Berlin", "Nach Berli.", None),
    ("de", "Typ 1", "Typ 12", None),
    ("en", "WHO", "Who is there?", None),
    ("en", "WHO", "Ask the WHO.", "WHO"),
    ("en", "city", "Two cities.", "cities"),
    ("en", "art", "We start.", None),
    ("en", "C++", "Write C or Java.", None),
    ("en", "C++", "Write C++.", "C++"),
    ("fr", "cheval de trait", "Des chevaux de trait.", "chevaux de trait"),
    ("ru", "Конрад", "без Конрада", "Конрада"),
    ("ru", "Древний лес", "в Древнем лесу", "Древнем лесу"),
    ("ru", "Древний лес", "Древний замок", None),
    ("ru", "Рига", "в Риге", "Риге"),
    ("cs", "Praha", "v Praze", "Praze"),
    ("pl", "Kraków", "w Krakowie", "Krakowie"),
    ("fi", "Helsinki", "Asun Helsingissä.", "Helsingissä"),
    ("tr", "Ankara", "Ankara'da", "Ankara"),
    ("ar", "القاهرة", "سافرت للقاهرة", "للقاهرة"),
    ("he", "ירושלים", "אני גר בירושלים", "בירושלים"),
    ("ko", "서울", "서울에서 왔다", "서울"),
    ("ja", "京都", "京 都 に 行く", "京 都"),
    ("zh", "AI", "发送 EMAIL", None),
    ("vi", "Nam", "Namibia", None),
]


@pytest.mark.parametrize(("language", "term", "text", "form"), CASES)
def test_a_term_is_found_in_the_forms_of_its_language(language, term, text, form):
    name = target_name(term, Convention(Tokeniser(language), False, False, False), Inflection())
    assert [text[start:stop] for start, stop in name.find_any_form(text)] == ([form] if form else [])
    assert name.occurs_in(text) == bool(form)
