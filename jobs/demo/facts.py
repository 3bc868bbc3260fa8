"""Real facts about countries, cities, languages and currencies, from the Unicode CLDR that Babel ships."""

from collections.abc import Iterator
from dataclasses import dataclass

from babel import Locale
from babel.core import get_global

Thing = tuple[str, str]
"""A kind, and a CLDR code."""


@dataclass(frozen=True)
class World:
    names: dict[Thing, tuple[str, str]]
    """In the source and in the target language."""
    facts: list[tuple[Thing, str, Thing]]


def read_world(languages: tuple[str, str]) -> World:
    """Return the things that both languages name, each unmistakably, and that some fact connects."""
    source, target = (dict(_names(Locale.parse(language))) for language in languages)
    names: dict[Thing, tuple[str, str]] = {}
    seen: set[str] = set()
    for thing in sorted(source.keys() & target.keys(), key=lambda thing: (thing[0] != "country", thing)):
        both = source[thing], target[thing]
        if seen.isdisjoint(both) and not set("(),") & set("".join(both)):
            names[thing] = both
            seen.update(both)
    facts = sorted({fact for fact in _facts() if fact[0] in names and fact[2] in names})
    connected = {thing for fact in facts for thing in fact[::2]}
    return World({thing: both for thing, both in names.items() if thing in connected}, facts)


def _names(locale: Locale) -> Iterator[tuple[Thing, str]]:
    for kind, table in (
        ("country", locale.territories),
        ("language", locale.languages),
        ("currency", locale.currencies),
    ):
        yield from (((kind, code), name) for code, name in table.items())
    for zone in get_global("zone_territories"):
        # CLDR leaves out a city's name where it is the one in the zone's id.
        name = locale.time_zones.get(zone, {}).get("city")
        if name or locale.language == "en":
            yield ("city", zone), name or zone.rpartition("/")[2].replace("_", " ")


def _facts() -> Iterator[tuple[Thing, str, Thing]]:
    for zone, country in get_global("zone_territories").items():
        yield ("city", zone), "located in", ("country", country)
    for country, spoken in get_global("territory_languages").items():
        for language, details in spoken.items():
            if details["official_status"] or details["population_percent"] >= 10:
                relation = "official language" if details["official_status"] else "spoken language"
                yield ("country", country), relation, ("language", language)
    for country, currencies in get_global("territory_currencies").items():
        for currency, _, until, tender in currencies:
            if tender and not until:
                yield ("country", country), "currency", ("currency", currency)
