import json
import random
import shutil
import subprocess
import sys
from dataclasses import asdict
from itertools import islice, repeat

import pytest
import torch

from exonym import ExonymError, Translator
from exonym.core.annotation import Example
from exonym.core.manifest import Manifest, read_manifest
from exonym.core.progress import Step
from exonym.nmt.folder import write_model
from exonym.nmt.preparation import TrainingCorpus, prepare
from exonym.nmt.presets import Architecture, Recipe
from exonym.nmt.settings import TrainingSettings
from exonym.nmt.training import train

CHANCE = random.Random(0)
LINES = list(
    dict.fromkeys(" ".join(CHANCE.sample("abcdefghijkl", CHANCE.randint(1, 6))) for _ in range(3000))
)
SEEN, UNSEEN = LINES[:-40], LINES[-40:]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A model that has learnt to copy its input in capitals."""
    folder = tmp_path_factory.mktemp("model")
    shape = Architecture(encoder_layers=1, decoder_layers=1, width=48, heads=2, feed_forward=96, max_length=7)
    recipe = Recipe(
        shape, merges=50, batch_tokens=192, learning_rate=1e-2, warmup_steps=30, validation_steps=99
    )
    pairs = [Example(line, line.upper()) for line in SEEN]
    subwords, data = prepare(TrainingCorpus(pairs), recipe, folder, Step(""))
    final = train(data, recipe, TrainingSettings(steps=500, minutes=None), torch.device("cpu"))
    manifest = Manifest(
        engine="transformer",
        source_language="en",
        target_language="de",
        steps=500,
        minutes=1,
        fingerprint="f",
        architecture=asdict(shape),
    )
    write_model(folder, manifest, final.kept_weights, subwords)
    return folder


@pytest.fixture
def copy(folder, tmp_path):
    return shutil.copytree(folder, tmp_path / "model")


def edit_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(("beam", "compute_type"), [(1, "float32"), (4, "float32"), (4, "int8")])
def test_the_model_has_learnt_to_copy(folder, beam, compute_type):
    outputs = Translator(folder, beam=beam, compute_type=compute_type).translate(UNSEEN)
    assert sum(output == line.upper() for output, line in zip(outputs, UNSEEN, strict=True)) >= 38


def test_a_document_gets_the_models_translations(folder, tmp_path):
    translator, entry = Translator(folder), '{}msgid "{}"\nmsgstr "{}"\n'
    (tmp_path / "a.po").write_text(entry.format("", UNSEEN[0], ""))
    translator.translate_file(tmp_path / "a.po", tmp_path / "a.po")
    assert (
        (tmp_path / "a.po")
        .read_text()
        .endswith(entry.format("#, fuzzy\n", UNSEEN[0], *translator.translate(UNSEEN[:1])))
    )


def test_batched_and_single_translations_agree(folder):
    translator, lines = Translator(str(folder)), [*UNSEEN[:10], "a", "雲", "a a a a", "<name>", "zz b"]
    assert list(translator.translate(lines)) == [next(translator.translate([line])) for line in lines]


def test_each_line_gives_one_line(folder):
    translator = Translator(folder)
    assert list(translator.translate(["", "a b c\n", " \t", "d e f"])) == ["", "A B C", "", "D E F"]
    assert list(translator.translate([""])) == [""]
    assert list(translator.translate([])) == []


def test_a_long_line_is_translated_to_its_end(folder):
    line = " ".join(["a b c d e f g h i j"] * 4)
    assert list(Translator(folder).translate([line])) == [line.upper()]


def test_markup_survives_a_network_that_has_never_seen_any(folder):
    edges, inner = Translator(folder).explain(["<p><i>a b c</i></p>", "a %s c"])
    assert (edges["translation"], edges["flags"]) == ("<p><i>A B C</i></p>", [])
    assert inner["translation"].count("%s") == 1
    assert inner["flags"] == ["`%s` was placed by guess."]


def test_an_endless_input_streams(folder):
    assert list(islice(Translator(folder, beam=1).translate(repeat("a b c")), 2)) == ["A B C"] * 2


def test_wrong_arguments_fail_at_once(folder):
    translator = Translator(folder)
    assert (translator.source_language, translator.target_language) == ("en", "de")
    with pytest.raises(AttributeError):
        translator.source_language = "fr"
    with pytest.raises(TypeError, match="iterable of lines"):
        translator.translate("a b")
    with pytest.raises(ExonymError, match="at least 1"):
        Translator(folder, beam=0)
    with pytest.raises(ExonymError, match='no device "tpu"'):
        Translator(folder, device="tpu")
    with pytest.raises(ExonymError, match='no compute type "int4"'):
        Translator(folder, compute_type="int4")
    with pytest.raises(ExonymError, match="not learnt to copy names"):
        Translator(folder, glossary="terms.tsv")


def test_extra_files_and_keys_are_ignored(copy):
    (copy / "glossary.tsv").write_text("x")
    edit_manifest(copy, added_later=True)
    assert list(Translator(copy).translate(["a b c"])) == ["A B C"]


def test_a_missing_folder(tmp_path):
    with pytest.raises(ExonymError, match="not a model folder"):
        Translator(tmp_path / "nowhere")


@pytest.mark.parametrize("name", ["manifest.json", "weights.safetensors", "subwords.model"])
@pytest.mark.parametrize("kept", [None, 0, 101])
def test_a_missing_or_truncated_file_is_named(copy, name, kept):
    content = (copy / name).read_bytes()
    (copy / name).unlink()
    if kept is not None:
        (copy / name).write_bytes(content[:kept])
    with pytest.raises(ExonymError, match=name):
        Translator(copy)


@pytest.mark.parametrize(
    ("changes", "shape_changes", "message"),
    [
        ({"format": 2, "steps": None}, {}, "Upgrade"),
        ({"engine": "future"}, {}, "Upgrade"),
        ({}, {"rotary": True}, "Upgrade"),
        ({"format": "1"}, {}, "`format` is missing or has the wrong type"),
        ({}, {"heads": 5}, "damaged"),
        ({}, {"width": 64}, "do not belong together"),
    ],
)
def test_a_newer_or_inconsistent_manifest(copy, changes, shape_changes, message):
    edit_manifest(copy, architecture=read_manifest(copy).architecture | shape_changes, **changes)
    with pytest.raises(ExonymError, match=message):
        Translator(copy)


def test_settings_need_no_torch_and_translating_no_ray(folder):
    script = (
        "import sys, exonym.nmt.settings; assert 'torch' not in sys.modules;"
        "list(exonym.Translator(sys.argv[1]).translate(['a'])); assert 'ray' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, folder], check=True)
