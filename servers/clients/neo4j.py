"""Connecting to Neo4j, ours or the user's."""

import logging
import re
from typing import TYPE_CHECKING
from urllib.parse import SplitResult, unquote, urlsplit

from ...core.errors import ExonymError

if TYPE_CHECKING:
    from neo4j import Driver

_SCHEMES = {f"{scheme}{security}" for scheme in ("bolt", "neo4j") for security in ("", "+s", "+ssc")}
# The first with relationship types as parameters.
_MIN_VERSION = (5, 26)
_UPGRADE = "Exonym needs 5.26 or later: upgrade it, or remove the URL to use a local Neo4j."
URL_REMEDY = "Check that it is running, and the Neo4j URL (or EXONYM_NEO4J_URL)."

# Without a handler, Python prints the driver's account of each retry on the terminal.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


def _parse(url: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        # A bare `/`, `?` or `#` in a password spills the rest of it into the fields that messages show.
        plain = parts.path in ("", "/") and "@" not in parts.query and not parts.fragment
        if parts.scheme in _SCHEMES and parts.hostname and parts.port != 0 and plain:
            return parts
    except ValueError:
        pass
    raise ExonymError(
        "The Neo4j URL (or EXONYM_NEO4J_URL) is malformed. Write it as bolt://USER:PASSWORD@HOST:PORT "
        "(or neo4j://, bolt+s://, neo4j+s://), with the password percent-encoded."
    )


def neo4j_address(url: str) -> str:
    """Where `url` leads, without its user and password."""
    parts = _parse(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], path="").geturl()


def connect_neo4j(url: str, remedy: str = URL_REMEDY) -> "Driver":
    # The driver imports pandas, which translating should not wait for.
    from neo4j import GraphDatabase
    from neo4j.exceptions import AuthError, ConfigurationError, DriverError, Neo4jError

    parts, address = _parse(url), neo4j_address(url)
    driver = None
    try:
        try:
            driver = GraphDatabase.driver(
                address,
                auth=(unquote(parts.username), unquote(parts.password or "")) if parts.username else None,
                telemetry_disabled=True,
                notifications_min_severity="OFF",
                connection_timeout=5,
                connection_acquisition_timeout=15,
                max_transaction_retry_time=10,
            )
            # `execute_query` would retry a server that is down.
            with driver.session() as session:
                row = session.run("CALL dbms.components() YIELD versions RETURN versions[0] LIMIT 1").value()
        except AuthError:
            raise ExonymError(f"Neo4j at {address} refused the user name or password. {remedy}") from None
        except (DriverError, Neo4jError, OSError, ValueError) as error:
            if isinstance(error, ConfigurationError) and "Notification filtering" in str(error):
                raise ExonymError(f"Neo4j at {address} is too old. {_UPGRADE}") from None
            raise ExonymError(f"Cannot connect to Neo4j at {address}: {_cause(error)}. {remedy}") from None
        require_version(row[0], address)
    except BaseException:
        if driver is not None:
            driver.close()
        raise
    return driver


def require_version(version: str, address: str) -> None:
    if tuple(map(int, re.findall(r"\d+", version))) < _MIN_VERSION:
        raise ExonymError(f"Neo4j at {address} is version {version}. {_UPGRADE}")


def _cause(error: Exception) -> str:
    text = getattr(error, "message", None) or str(error)
    reason = re.search(r"\(reason (?:\[.*?\] )?(.*)\)", text)
    return (reason[1] if reason else text.strip().partition("\n")[0]).rstrip(".")
