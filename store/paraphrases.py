"""The source language's paraphrases."""

from collections.abc import Iterable, Iterator

from sqlalchemy import select

from ..core.pairs import Paraphrase
from .database import Database
from .tables import paraphrases


def replace_paraphrases(database: Database, given: Iterable[Paraphrase]) -> None:
    database.replace(paraphrases, ((number, *each) for number, each in enumerate(given)))


def read_paraphrases(database: Database, phrase: str | None = None) -> Iterator[Paraphrase]:
    """Yield those of one phrase, or all, in the order in which they were stored."""
    query = (
        select(paraphrases) if phrase is None else select(paraphrases).where(paraphrases.c.phrase == phrase)
    )
    return (Paraphrase(*row[1:]) for row in database.pages(query, paraphrases.c.id))
