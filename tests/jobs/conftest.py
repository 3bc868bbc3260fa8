from contextlib import contextmanager

import pytest

from exonym import Project
from exonym.core.progress import Progress, Step
from exonym.corpus.files import write_lines

CITIES = {"Cologne": "Köln", "Munich": "München", "Vienna": "Wien", "Geneva": "Genf", "Venice": "Venedig"}
UNSEEN = {"Nuremberg": "Nürnberg", "Milan": "Mailand"}
LANDS = {"Germany": "Deutschland", "Austria": "Österreich", "Switzerland": "Schweiz", "Italy": "Italien"}
LOCATED = [(0, 0), (1, 0), (2, 1), (3, 2), (4, 3), (5, 0), (6, 3)]
SENTENCES = [
    ("we like {} a lot", "wir mögen {} sehr"),
    ("{} is big", "{} ist groß"),
    ("where is {} ?", "wo ist {} ?"),
]


class Recorder(Progress):
    def __init__(self):
        self.steps, self.warnings = {}, []

    @contextmanager
    def step(self, title, total=None):
        self.steps[title] = Step(title, total)
        yield self.steps[title]

    def warn(self, message):
        self.warnings.append(message)


@pytest.fixture
def recorder():
    return Recorder()


@pytest.fixture
def project(tmp_path, shared_servers, ray_started, recorder):
    """Seven cities in four countries. The corpus names five of the cities."""
    cities, lands = list((CITIES | UNSEEN).items()), list(LANDS.items())
    for side, (language, relation) in enumerate((("en", "in"), ("de", "liegtIn"))):
        write_lines(
            tmp_path / f"{language}.tsv",
            (f"{cities[c][side]}\t{relation}\t{lands[n][side]}" for c, n in LOCATED),
        )
        lines = [both[side].format(name[side]) for name in (CITIES | LANDS).items() for both in SENTENCES]
        write_lines(tmp_path / f"train.{language}", lines * 2)
    files = {"source_graph": tmp_path / "en.tsv", "target_graph": tmp_path / "de.tsv"}
    project = Project.init(
        tmp_path, ("en", "de"), **files, train=[tmp_path / "train.en", tmp_path / "train.de"]
    )
    with (tmp_path / "exonym.toml").open("a") as config:
        config.write("[embedding]\ndimension = 4\nepochs = 2\n")
    project._progress = recorder
    with project:
        yield project
