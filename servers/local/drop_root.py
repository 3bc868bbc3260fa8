"""A script, `drop_root.py UID GID PROGRAM ARGUMENT...`, that runs a program as another user.

Postgres refuses to run as root, yet its files may lie under a folder that only root can enter, such as
`/root`. On Linux the program keeps the one capability that lets it pass, so no permissions need to change.
A user namespace would do too, but Docker forbids those by default.
"""

import ctypes
import os
import sys
from contextlib import suppress

# From <linux/capability.h>, <linux/prctl.h> and <linux/securebits.h>.
_CAP_DAC_OVERRIDE, _CAP_DAC_READ_SEARCH = 1, 2
_CAPABILITY_VERSION_3 = 0x20080522
_PR_SET_SECUREBITS, _PR_SET_NO_NEW_PRIVS, _PR_CAP_AMBIENT, _PR_CAP_AMBIENT_RAISE = 28, 38, 47, 2
_SECBIT_NO_SETUID_FIXUP = 1 << 2


def _prctl(*arguments: int) -> None:
    ctypes.CDLL(None).prctl(*map(ctypes.c_ulong, (*arguments, 0, 0, 0, 0)[:5]))


def _keep_folder_access() -> None:
    """Best effort: where a sandbox refuses, the program can still use folders that are open to all."""
    libc = ctypes.CDLL(None)
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
    # Docker grants only the second, which is the broader one.
    for capability in (_CAP_DAC_READ_SEARCH, _CAP_DAC_OVERRIDE):
        if libc.capset(header, (ctypes.c_uint32 * 6)(*[1 << capability] * 3)) == 0:
            _prctl(_PR_CAP_AMBIENT, _PR_CAP_AMBIENT_RAISE, capability)
            return


def main() -> None:
    uid, gid, *command = sys.argv[1:]
    if sys.platform == "linux":
        # Without this bit `setuid` clears capabilities, and `access`, which Postgres relies on, ignores them.
        _prctl(_PR_SET_SECUREBITS, _SECBIT_NO_SETUID_FIXUP)
        _prctl(_PR_SET_NO_NEW_PRIVS, 1)
    try:
        with suppress(PermissionError):  # Some user namespaces forbid only this.
            os.setgroups([])
        os.setgid(int(gid))
        os.setuid(int(uid))
        if sys.platform == "linux":
            _keep_folder_access()
        os.execv(command[0], command)
    except OSError as error:
        sys.exit(error.strerror)


if __name__ == "__main__":
    main()
