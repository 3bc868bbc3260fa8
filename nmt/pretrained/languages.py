"""Matching a user's language code with a model's: `de` is also `deu`, and `zh-TW` is `zho_Hant`."""

from collections.abc import Iterable

from babel import Locale
from babel.core import get_global

from ...core.languages import Closeness, base_language, closeness

# Models use these where the CLDR has no alias. `pob` is OPUS's own code.
_ALIASES = {"no": "nb", "ns": "nso", "pob": "pt_BR"}


def find_code(language: str, codes: Iterable[str], any_script: bool = False) -> str | None:
    """Return the code that fits the language best, if any does. One for another script usually does not."""
    wanted = _canonical(language)
    limit = Closeness.OTHER_LANGUAGE if any_script else Closeness.OTHER_SCRIPT
    fits = []
    for code in codes:
        found = _canonical(code)
        distance = closeness(found, wanted)
        if max(distance, closeness(wanted, found)) < limit:
            # For plain `zh`, `cmn_Hans` is safer than `cmn`, which may write either script.
            names_usual_script = distance is Closeness.SCRIPT and "_" not in wanted
            fits.append((not names_usual_script, distance, len(code), code))
    return min(fits)[-1] if fits else None


def is_one_language(code: str) -> bool:
    """Whether a code names a language, and not a group such as `gem` or `ROMANCE`."""
    return base_language(_canonical(code)) in get_global("likely_subtags")


def english_name(language: str) -> str:
    return Locale("en").languages.get(base_language(_canonical(language)), language)


def _canonical(code: str) -> str:
    base, *rest = code.lower().replace("-", "_").split("_")
    alias = _ALIASES.get(base) or get_global("language_aliases").get(base, base)
    return "_".join([base_language(alias), *rest]) if rest else alias
