"""The benchmark data, read by the product's own readers but without its servers."""

import argparse
import os
from pathlib import Path

from exonym.formats.lines import read_lines

CPUS = len(os.sched_getaffinity(0))


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds kyoto/ and dbp15k/")
    return parser


def read_links(path: Path) -> set[tuple[str, str]]:
    return {(source, target) for source, target in (line.split("\t") for line in read_lines(path))}
