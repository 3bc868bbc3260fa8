"""Private. Fetching, starting and stopping Neo4j, Postgres and Ray."""
