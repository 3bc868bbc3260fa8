"""Connecting to Neo4j and Postgres, and explaining their failures."""
