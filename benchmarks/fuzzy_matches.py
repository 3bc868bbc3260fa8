"""The CPU time to index a translation memory, and to find a segment's three closest matches in it."""

import argparse
import time
from pathlib import Path

from exonym.formats.lines import read_lines
from exonym.translation.fuzzy import FuzzyIndex


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("memory", type=Path, help="the source side of a corpus")
    parser.add_argument("segments", type=Path, help="the lines to search for")
    given = parser.parse_args()
    sources = list(read_lines(given.memory))
    segments = list(read_lines(given.segments))
    start = time.process_time()
    index = FuzzyIndex((source, source) for source in sources)
    indexed = time.process_time()
    matched = sum(bool(index.closest(segment, 3)) for segment in segments)
    milliseconds = 1000 * (time.process_time() - indexed) / len(segments)
    print(f"{len(sources):,} segments indexed in {indexed - start:.1f} s; {milliseconds:.1f} ms a search")
    print(f"{matched / len(segments):.0%} of {len(segments):,} have a match")


if __name__ == "__main__":
    main()
