"""`offline.py COMMAND...` runs a command in a network namespace with no route out. Linux only."""

import fcntl
import os
import socket
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

# One for each Ray node, from the range that is set aside for documentation.
ADDRESSES = [f"192.0.2.{number}" for number in range(1, 5)]
# From <linux/sockios.h> and <linux/if.h>. With these, iproute2 need not be installed.
SIOCSIFFLAGS, SIOCSIFADDR, SIOCSIFNETMASK, IFF_UP = 0x8914, 0x8916, 0x891C, 1


def fetch_servers():
    from exonym.core.progress import Progress
    from exonym.servers.local.neo4j import LocalNeo4j
    from exonym.servers.local.postgres import LocalPostgres

    with tempfile.TemporaryDirectory() as scratch:
        postgres = LocalPostgres(Path(scratch, "postgres"), Progress())
        neo4j = LocalNeo4j(Path(scratch, "neo4j"), Progress(), heap_mb=256)
        for server in (postgres, neo4j):
            server.folder.mkdir()
            server.clean_up(server.prepare().endpoint)


def raise_loopback():
    with socket.socket() as control:
        fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
        for number, address in enumerate(ADDRESSES):
            for request, value in ((SIOCSIFADDR, address), (SIOCSIFNETMASK, "255.255.255.255")):
                fields = f"lo:{number}".encode(), socket.AF_INET, socket.inet_aton(value)
                fcntl.ioctl(control, request, struct.pack("16sH2x4s16x", *fields))


def main(command):
    if sys.platform != "linux":
        sys.exit("The cluster tests need Linux's network namespaces.")
    if command[0] == "--inside":
        raise_loopback()
        os.execvp(command[1], command[1:])
    # Not mapped to root, as which Postgres refuses to run.
    unshare = ["unshare", "--net", *(["--map-current-user", "--keep-caps"] if os.geteuid() else [])]
    if subprocess.run([*unshare, "true"]).returncode:
        sys.exit("The cluster tests need a network namespace: allow user namespaces, or run them as root.")
    fetch_servers()
    os.execvp("unshare", [*unshare, sys.executable, __file__, "--inside", *command])


if __name__ == "__main__":
    main(sys.argv[1:])
