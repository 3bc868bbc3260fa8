"""A neural baseline, trained with Ray Train on a corpus's files and scored on its test set.

It starts Ray but no database, so it also runs on a bare GPU machine. Run it again to resume.
"""

import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import starmap
from pathlib import Path

from datasets import argument_parser

from exonym import Translator
from exonym.core.annotation import Example
from exonym.core.fingerprints import fingerprint
from exonym.core.progress import Progress, Step
from exonym.evaluation.names import name_accuracy
from exonym.evaluation.scores import corpus_scores
from exonym.formats.lines import read_lines, write_lines
from exonym.nmt.preparation import TrainingCorpus
from exonym.nmt.presets import PRESETS, SHAPES
from exonym.nmt.settings import TrainingSettings
from exonym.servers.ray.session import ray_session


@dataclass(frozen=True)
class Corpus:
    """The languages of a corpus, and the path of each split under the data folder, with {} for a language."""

    source: str
    target: str
    train: str
    dev: str
    test: str

    def pairs(self, data: Path, split: str) -> Iterator[Example]:
        sides = (read_lines(data / split.format(language)) for language in (self.source, self.target))
        return starmap(Example, zip(*sides, strict=True))


CORPORA = {
    "kyoto": Corpus("en", "ja", "kyoto/train.{}.xz", "kyoto/dev.{}", "kyoto/test.{}"),
    "multi30k": Corpus("en", "de", "multi30k/train.{}.gz", "multi30k/val.{}.gz", "multi30k/test.{}.gz"),
}


class TimedSteps(Progress):
    """Prints each step's time, counts and last note when it ends."""

    @contextmanager
    def step(self, title: str, total: float | None = None) -> Iterator[Step]:
        step, started = Step(title, total), time.perf_counter()
        yield step
        print(f"{title}: {time.perf_counter() - started:.0f} s {step.counts} {step.note}", flush=True)


def train(corpus: Corpus, data: Path, settings: TrainingSettings, work: Path) -> Path:
    """Return the model's folder."""
    with ray_session(work, None):
        from exonym.jobs.training.ray.trainer import Training, train_model  # Only once Ray is set up.

        digest = fingerprint(corpus.train, settings.learning())
        training = Training("Train", settings, digest, work / "model", work / "checkpoints", TimedSteps())
        text = TrainingCorpus(corpus.pairs(data, corpus.train), dev=corpus.pairs(data, corpus.dev))
        manifest = train_model(training, text, (corpus.source, corpus.target), {})
    print(f"{manifest.steps:,} steps in {manifest.minutes:.1f} minutes", flush=True)
    return training.folder


def score(translator: Translator, pairs: list[Example], output: Path) -> None:
    started = time.perf_counter()
    lines = list(translator.translate(pair.source for pair in pairs))
    seconds = time.perf_counter() - started
    write_lines(output, lines)
    outputs = [unicodedata.normalize("NFKC", line) for line in lines]
    references = [unicodedata.normalize("NFKC", pair.target) for pair in pairs]
    scores = corpus_scores(outputs, references, translator.target_language)
    print(f"{output.name}: {len(lines):,} lines in {seconds:.1f} s, {scores}", flush=True)


def score_names(translator: Translator, data: Path) -> None:
    """Print the share of Kyoto's unseen names that the model gets right without a glossary."""
    outputs = list(translator.translate(read_lines(data / "kyoto/names-test.en")))
    names = [line.split("\t")[1] for line in read_lines(data / "kyoto/names-test.entities.tsv")]
    print(f"Name accuracy on names-test: {name_accuracy(outputs, names):.1%}")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("work", type=Path, help="a folder for the checkpoints, the model and its outputs")
    parser.add_argument("corpus", choices=CORPORA)
    parser.add_argument("--engine", choices=SHAPES, default="transformer")
    parser.add_argument("--preset", choices=PRESETS, default="small")
    parser.add_argument("--device", choices=("auto", "cpu", "cuda"), default="auto")
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--epochs", type=float)
    parser.add_argument("--dropout", type=float)
    chosen = vars(parser.parse_args())
    data, work, corpus = chosen.pop("data"), chosen.pop("work"), CORPORA[chosen.pop("corpus")]
    settings = TrainingSettings(**chosen)
    translator = Translator(train(corpus, data, settings, work), device=settings.device)
    for name, split in (("dev", corpus.dev), ("test", corpus.test)):
        score(translator, list(corpus.pairs(data, split)), work / f"{name}.{corpus.target}")
    if corpus is CORPORA["kyoto"]:
        score_names(translator, data)


if __name__ == "__main__":
    main()
