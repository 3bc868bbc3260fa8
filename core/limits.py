"""The most that Exonym reads. Past these, a file is more likely broken or hostile than large."""

LONGEST_LINE = 10_000_000
"""Characters, in any file; also of one unit of an XML file."""
LONGEST_SENTENCE = 100_000
LONGEST_NAME = 1500
"""Or id. Neo4j's index keys hold about 8 kB, and a character takes up to 4 bytes."""
DEEPEST_XML = 200
LONGEST_XML_ENTITY = 2000
