import io
import os

import pytest

from exonym import ExonymError
from exonym.cli.streams import ready_lines


def test_a_line_is_given_while_its_writer_waits():
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as stream:
        batches = ready_lines(stream)
        os.write(writing, "\ufeffKöln\r\n\nBo".encode())
        assert next(batches) == ["Köln", ""]
        os.write(writing, b"nn\ris old")
        os.close(writing)
        assert [line for batch in batches for line in batch] == ["Bonn\ris old"]


def test_the_lines_before_a_bad_one_are_kept():
    batches = ready_lines(io.BytesIO("a\nKöln\n".encode("latin-1")))
    assert next(batches) == ["a"]
    with pytest.raises(ExonymError, match="Line 2"):
        next(batches)
