"""The formats of documents, by suffix. A new one is a subclass of `Document`, and a line below."""

from .documents import Document
from .html import HtmlDocument
from .jsonl import JsonLinesDocument
from .po import PoDocument
from .text import TextDocument
from .xliff import XliffDocument

_TABLE = (PoDocument, XliffDocument, HtmlDocument, TextDocument, JsonLinesDocument)
DOCUMENT_KINDS: dict[str, type[Document]] = {suffix: kind for kind in _TABLE for suffix in kind.suffixes}
