import re

import pytest

from exonym import Translator
from exonym.translation.engines import ENGINES, Engine
from exonym.translation.memory import TranslationMemory
from exonym.translation.opening import ProjectContext, open_untrained


class Shouting:
    """Translates by writing names as given and other words in capitals, and then does `damage`."""

    def __init__(self):
        self.damage = str
        self.seen = []

    def fits(self, sentence):
        return True

    def translate(self, sentences):
        self.seen += [sentence.text for sentence in sentences]
        return [self.damage(self._shout(sentence)) for sentence in sentences]

    def _shout(self, sentence):
        pieces, done = [], 0
        for link in sentence.links:
            pieces += [sentence.text[done : link.start].upper(), link.name.text.strip()]
            done = link.stop
        return "".join([*pieces, sentence.text[done:].upper()])


@pytest.fixture
def decoder(monkeypatch):
    decoder = Shouting()

    class ShoutingEngine(Engine):
        name = "llm"
        translates_untrained = True

        def open_untrained(self, setup):
            return decoder

    monkeypatch.setitem(ENGINES, "llm", ShoutingEngine())
    return decoder


class Documents:
    def __init__(self, folder):
        self.folder = folder

    def __call__(self, name, text, output=None, languages=("en", "de"), memory=(), terms=None):
        """Return the translated file, as text or bytes like the input."""
        source = self.folder / name
        source.write_bytes(text if isinstance(text, bytes) else text.encode())
        self.output = self.folder / (output or f"out{re.sub('pot$', 'po', source.suffix)}")
        glossary = terms and self.folder / "terms.csv"
        if glossary:
            glossary.write_text(terms)
        context = ProjectContext(memory=TranslationMemory(lambda: memory))
        translator = Translator._of(open_untrained(context, "llm", languages, glossary=glossary))
        self.summary = translator.translate_file(source, self.output)
        written = self.output.read_bytes()
        return written if isinstance(text, bytes) else written.decode()


@pytest.fixture
def translated(tmp_path, decoder):
    return Documents(tmp_path)
