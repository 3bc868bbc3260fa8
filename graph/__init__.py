"""Reading knowledge graphs from files, keeping them in Neo4j, and embedding them with PyKEEN. Private."""
