"""Target tokens a second in training, beside Eole and JoeyNMT.

All three train the `small` Transformer, with dropout 0.1 and Adam, on the same subwords of the start of
the Kyoto corpus. Each peer runs through its own command line and reports its own speed. The first steps are
left out. JoeyNMT has no 16-bit training on a CPU.
"""

import json
import re
import subprocess
import tempfile
import time
from dataclasses import replace
from itertools import islice, pairwise, starmap
from pathlib import Path
from statistics import harmonic_mean
from unittest.mock import patch

import torch
from datasets import argument_parser

from exonym.core.annotation import Example
from exonym.core.progress import Step
from exonym.corpus.parallel import read_aligned
from exonym.formats.lines import write_lines
from exonym.nmt.batches import epoch_batches
from exonym.nmt.hardware import limit_kernel_caches, training_precision
from exonym.nmt.learner import Learner
from exonym.nmt.networks import build_network
from exonym.nmt.preparation import TrainingCorpus, TrainingData, prepare
from exonym.nmt.presets import PRESETS
from exonym.nmt.process_group import ProcessGroup

RECIPE = replace(PRESETS["small"], dropout=0.1)
SHAPE = RECIPE.architecture
PAIRS, WARM_UP, STEPS = 30_000, 15, 75
CPU = torch.device("cpu")


def exonym(data: TrainingData, precision: torch.dtype) -> float:
    with patch("exonym.nmt.learner.training_precision", return_value=precision):
        learner = Learner(
            build_network(SHAPE, data.vocabulary_size, RECIPE.dropout), RECIPE, ProcessGroup(CPU)
        )
    counts, clock = [], []
    for rows in epoch_batches(data.train, RECIPE.batch_tokens, seed=0, epoch=0)[:STEPS]:
        counts.append(int(data.train.target.lengths(rows).sum()))
        learner.update(data.train, rows, counts[-1], 1e-4)
        clock.append(time.perf_counter())
    return sum(counts[WARM_UP:]) / (clock[-1] - clock[WARM_UP - 1])


def eole(python: str, folder: Path, precision: torch.dtype) -> float:
    config = {
        "data": {"corpus": {"path_src": "train.en", "path_tgt": "train.ja"}},
        "src_vocab": "counts",
        "share_vocab": True,
        "report_every": WARM_UP,
        "model": {
            "architecture": "transformer",
            "layers": SHAPE.encoder_layers,
            "hidden_size": SHAPE.width,
            "heads": SHAPE.heads,
            "transformer_ff": SHAPE.feed_forward,
            "share_embeddings": True,
            "share_decoder_embeddings": True,
            "embeddings": {"word_vec_size": SHAPE.width, "position_encoding_type": "SinusoidalConcat"},
        },
        "training": {
            "model_path": "eole",
            "train_steps": STEPS,
            "batch_type": "tokens",
            "batch_size": RECIPE.batch_tokens,
            "bucket_size": PAIRS,
            "num_workers": 0,
            "compute_dtype": "fp32" if precision == torch.float32 else "bf16",
            "self_attn_backend": "pytorch",
            "optim": "adam",
            "learning_rate": 1e-4,
            "label_smoothing": RECIPE.label_smoothing,
            "dropout": [RECIPE.dropout],
            "attention_dropout": [0],
        },
    }
    return peer([python, "-m", "eole.bin.main", "train", "--config"], config, folder, r"/ *(\d+) tok/s")


def joeynmt(python: str, folder: Path) -> float:
    stack = {
        "type": "transformer",
        "num_layers": SHAPE.encoder_layers,
        "num_heads": SHAPE.heads,
        "embeddings": {"embedding_dim": SHAPE.width, "scale": True},
        "hidden_size": SHAPE.width,
        "ff_size": SHAPE.feed_forward,
        "dropout": RECIPE.dropout,
        "layer_norm": "pre",
    }
    source, target = ({"lang": code, "level": "word", "voc_file": "vocabulary"} for code in ("en", "ja"))
    config = {
        "name": "speed",
        "model_dir": "joeynmt",
        "use_cuda": False,
        "data": {"train": "train", "dev": "train", "src": source, "trg": target},
        "testing": {},
        "training": {
            "overwrite": True,
            "updates": STEPS,
            "logging_freq": WARM_UP,
            "validation_freq": 2 * STEPS,
            "batch_type": "token",
            "batch_size": RECIPE.batch_tokens,
            "optimizer": "adam",
            "learning_rate": 1e-4,
            "learning_rate_min": 0,
            "scheduling": "exponential",
            "label_smoothing": RECIPE.label_smoothing,
        },
        "model": {"tied_embeddings": True, "tied_softmax": True, "encoder": stack, "decoder": stack},
    }
    return peer([python, "-m", "joeynmt", "--skip-test", "train"], config, folder, r"Tokens per Sec: *(\d+)")


def peer(command: list[str], config: dict, folder: Path, speed: str) -> float:
    """Read the speeds that a peer reports, and stop it before it validates or saves."""
    (folder / "config.yaml").write_text(json.dumps(config))
    log, speeds = [], []
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*command, "config.yaml"], cwd=folder, text=True, **pipes) as process:
        for line in process.stdout:
            log.append(line)
            speeds += map(int, re.findall(speed, line))
            if len(speeds) == STEPS // WARM_UP:
                process.terminate()
                return harmonic_mean(speeds[1:])
    raise RuntimeError("".join(log[-30:]))


def write_for_peers(data: TrainingData, folder: Path) -> None:
    for code, side in (("en", data.train.source), ("ja", data.train.target)):
        lines = (" ".join(map(str, side.ids[start : stop - 1])) for start, stop in pairwise(side.offsets))
        write_lines(folder / f"train.{code}", lines)
    words = range(4, data.vocabulary_size)  # Each peer adds four symbols of its own.
    write_lines(folder / "vocabulary", map(str, words))
    write_lines(folder / "counts", (f"{word}\t1" for word in words))


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("python", help="the absolute path of a Python that has Eole and JoeyNMT")
    arguments = parser.parse_args()
    limit_kernel_caches()
    pairs = islice(read_aligned([arguments.data / f"kyoto/train.{code}.xz" for code in ("en", "ja")]), PAIRS)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        _, data = prepare(TrainingCorpus(starmap(Example, pairs)), RECIPE, folder, Step(""))
        write_for_peers(data, folder)
        print("| Precision | Exonym | Eole | JoeyNMT | Against the faster |\n|---|---|---|---|---|")
        for precision in dict.fromkeys((torch.float32, training_precision(CPU))):
            joey = joeynmt(arguments.python, folder) if precision == torch.float32 else 0
            speeds = exonym(data, precision), eole(arguments.python, folder, precision), joey
            cells = " | ".join(f"{speed:,.0f}" if speed else "–" for speed in speeds)
            print(
                f"| {str(precision).removeprefix('torch.')} | {cells} | {speeds[0] / max(speeds[1:]):.2f}× |"
            )


if __name__ == "__main__":
    main()
