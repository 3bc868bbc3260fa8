"""The most that Exonym reads. Past these, a file is more likely broken or hostile than large."""

MAX_LINE_LENGTH = 10_000_000
"""Characters, in any file; also of one unit of an XML file."""
MAX_SENTENCE_LENGTH = 100_000
MAX_NAME_LENGTH = 1500
"""Or id. Neo4j's index keys hold about 8 kB, and a character takes up to 4 bytes."""
DEEPEST_XML = 200
LONGEST_XML_ENTITY = 2000
