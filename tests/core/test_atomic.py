import subprocess
import sys

import pytest

KILLED_AFTER_RENAMES = """
import os, pathlib, sys
from exonym.core.atomic import replacing_together

folder, left = pathlib.Path(sys.argv[1]), int(sys.argv[2])

def replace(self, target, real=pathlib.Path.replace):
    global left
    if not left:
        os._exit(0)
    left -= 1
    real(self, target)

pathlib.Path.replace = replace
with replacing_together([folder / name for name in "abc"]) as scratches:
    for scratch in scratches:
        scratch.write_text("new")
"""


@pytest.mark.parametrize(
    ("renames", "left"),
    [
        (0, {"a": "old"}),
        (1, {"a": "new"}),
        (2, {"a": "new", "b": "new"}),
        (3, {"a": "new", "b": "new", "c": "new"}),
    ],
)
def test_a_kill_among_the_renames_never_leaves_old_and_new_files_side_by_side(tmp_path, renames, left):
    for name in "abc":
        (tmp_path / name).write_text("old")
    subprocess.run([sys.executable, "-c", KILLED_AFTER_RENAMES, tmp_path, str(renames)], check=True)
    assert {path.name: path.read_text() for path in tmp_path.glob("[abc]")} == left
