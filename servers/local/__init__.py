"""Running a project's own Neo4j and Postgres."""
