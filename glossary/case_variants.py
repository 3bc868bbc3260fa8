"""Terms that differ only in case, such as Turkey and turkey, and so share a name's key.

The first is stored under that key. Each other has the key, a tab, which no key contains, and its capitals.
"""

from ..corpus.casing import capitals


def variant_key(key: str, text: str) -> str:
    return f"{key}\t{capitals(text)}"


def name_key(key: str) -> str:
    """Return the key of a term's name, whether or not the term is a variant."""
    return key.partition("\t")[0]
