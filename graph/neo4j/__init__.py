"""The graphs in Neo4j: loading, reading them whole, and showing the pairs."""
