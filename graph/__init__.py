"""Private. Graph files, Neo4j and PyKEEN embeddings."""
