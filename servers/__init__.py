"""Fetching, starting, reaching and stopping Neo4j, Postgres and Ray.

Private, except for the command `python -m exonym.servers.ray_node`.
"""
