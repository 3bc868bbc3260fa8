import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exonym.core.fingerprints import short_hashes
from exonym.corpus.encoding import concatenate, encode
from exonym.corpus.incremental import earlier_rows, may_mention, splice
from exonym.corpus.tokens import Tokeniser


def spelt(side):
    return [side.vocabulary[n] for n in side.tokens], side.offsets.tolist(), side.mentions.tolist()


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", ["a ", "ab ", "B ", "é ", "cafe ", "cafés ", "ca\u00adfe "]),
        ("ja", ["京都", "東", "府", "の", "京\u200b都"]),
        ("ko", ["서울 ", "서울에서 ", "역 "]),
    ],
)
@given(st.data())
def test_reading_only_what_changed_gives_what_reading_it_all_would(language, words, data):
    tokeniser, texts = (
        Tokeniser(language),
        st.lists(st.sampled_from(words), min_size=1, max_size=4).map("".join),
    )
    old, new = (data.draw(st.lists(texts, min_size=1, max_size=8)) for _ in range(2))
    new += old[: data.draw(st.integers(0, len(old)))]
    old_keys, keys = (sorted(data.draw(st.sets(texts.map(tokeniser.key), max_size=4))) for _ in range(2))
    earlier = concatenate([encode(tokeniser, old_keys, old)])

    rows = earlier_rows(short_hashes(old), short_hashes(new))
    rows[may_mention(earlier, set(old_keys) ^ set(keys), tokeniser)[rows]] = -1
    names = np.array([keys.index(key) if key in keys else -1 for key in old_keys], np.int32)
    fresh = encode(tokeniser, keys, [text for text, row in zip(new, rows, strict=True) if row < 0])
    assert spelt(splice(earlier, names, rows, fresh)) == spelt(encode(tokeniser, keys, new))
