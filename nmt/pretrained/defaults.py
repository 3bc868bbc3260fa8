"""The model that is used for a pair of languages when the user names none.

Every default may be used commercially, which rules out NLLB. A Marian model for the one pair comes first: it
is a sixth of the size of M2M100, and for these well-resourced pairs its published scores are as good.
"""

from ...core.errors import ExonymError
from .languages import find_code

_M2M100 = "facebook/m2m100_418M"
_MADLAD = "google/madlad400-3b-mt"

_TO_AND_FROM_ENGLISH = "ar bg ca cs da de es et fi fr hu id it nl ru sv uk vi zh"
_MARIAN_PAIRS = {
    *(("en", code) for code in _TO_AND_FROM_ENGLISH.split()),
    *((code, "en") for code in _TO_AND_FROM_ENGLISH.split()),
    *((code, "en") for code in ("ja", "ko", "pl", "tr")),
    *((one, other) for one in ("de", "es", "fr") for other in ("de", "es", "fr") if one != other),
    ("en", "ro"),
}
_M2M100_CODES = """
    af am ar ast az ba be bg bn br bs ca ceb cs cy da de el en es et fa ff fi fr fy ga gd gl gu ha he hi hr ht
    hu hy id ig ilo is it ja jv ka kk km kn ko lb lg ln lo lt lv mg mk ml mn mr ms my ne nl no ns oc or pa pl
    ps pt ro ru sd si sk sl so sq sr ss su sv sw ta th tl tn tr uk ur uz vi wo xh yi yo zh zu
"""


def default_model(languages: tuple[str, str]) -> str:
    """Return the smallest model that is known to do well. MADLAD, with 400 languages, is the last resort."""
    codes = _M2M100_CODES.split()
    source = find_code(languages[0], codes, any_script=True)
    target = find_code(languages[1], codes)
    if source and source == target:
        raise ExonymError(f"No default model translates {' into '.join(languages)}. Give a --base-model.")
    if (source, target) in _MARIAN_PAIRS:
        return f"Helsinki-NLP/opus-mt-{source}-{target}"
    return _M2M100 if source and target else _MADLAD
