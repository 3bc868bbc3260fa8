"""The account that Postgres runs under."""

import os
import pwd
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from ...core.errors import ExonymError

_NOBODY = 65534


@dataclass(frozen=True)
class Account:
    uid: int
    gid: int

    def command(self, *words: str | Path) -> list[str | Path]:
        """Return a command line that runs `words` as this account."""
        if self.uid == os.geteuid():
            return list(words)
        script = Path(__file__).with_name("drop_root.py")
        return [sys.executable, "-I", "-S", script, str(self.uid), str(self.gid), *words]

    def chown(self, path: Path) -> None:
        """Give this account `path` and all in it. `path` goes last, so an interrupted call is redone."""
        if self.uid == os.geteuid() or path.stat().st_uid == self.uid:
            return
        for each in (*path.rglob("*"), path):
            os.chown(each, self.uid, self.gid, follow_symlinks=False)

    def require_access(self, *folders: Path) -> None:
        if self.uid == os.geteuid():
            return
        for folder in folders:
            check = self.command("/bin/sh", "-c", 'cd "$0" && test -x .', folder)
            if subprocess.run(check, capture_output=True).returncode:
                raise ExonymError(
                    f"Postgres refuses to run as root, and this system lets no other user into {folder}. "
                    "Run Exonym as an ordinary user, keep the project and EXONYM_CACHE in folders that "
                    "all users can enter, or set EXONYM_POSTGRES_URL."
                )


def account_for(*folders: Path) -> Account:
    """Return this user's account. For root, return the first other owner of `folders`, or else `nobody`."""
    if os.geteuid() != 0:
        return Account(os.geteuid(), os.getegid())
    # `initdb` needs its user to have a name, which the owner of a mounted folder often lacks.
    users = pwd.getpwall()
    for owner in (folder.stat().st_uid for folder in folders if folder.exists()):
        for user in users:
            if user.pw_uid == owner != 0:
                return Account(user.pw_uid, user.pw_gid)
    return next(
        (Account(u.pw_uid, u.pw_gid) for u in users if u.pw_name == "nobody"), Account(_NOBODY, _NOBODY)
    )
