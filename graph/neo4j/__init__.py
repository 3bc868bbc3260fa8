"""Keeping the graphs in Neo4j: loading files, reading snapshots, and writing the pairs back."""
