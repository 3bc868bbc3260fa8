import pytest
import torch

from exonym.nmt.search import TorchSearcher
from exonym.nmt.serving import CompiledSearcher, load_translator
from exonym.nmt.settings import TrainingSettings
from exonym.nmt.subwords import END, OPEN, START
from exonym.nmt.training import train
from exonym.nmt.transformer import Transformer


@pytest.fixture
def model(data, recipe):
    model = Transformer(recipe.architecture, data.vocabulary_size)
    final = train(data, recipe, TrainingSettings().for_steps(150), torch.device("cpu"))
    model.load_state_dict(final.weights)
    return model.eval()


@pytest.fixture
def sources(prepared):
    return prepared[0].encode(["a", "b c", "h g f e", "a a b b c c", "d e", "f", "c h a", "g g"])


@pytest.mark.parametrize(("compute_type", "tolerance"), [("float32", 1e-4), ("int8", 0.3)])
def test_ctranslate2_gives_the_probabilities_that_torch_does(model, sources, compute_type, tolerance):
    source, target = sources[3], sources[2][:-1]
    (scored,) = load_translator(model, compute_type).score_batch(
        [list(map(str, source))], [list(map(str, target))]
    )
    steps = model.logits(model(torch.tensor([source]), torch.tensor([[START, *target]])))[0].log_softmax(-1)
    wanted = [steps[place, token].item() for place, token in enumerate([*target, END])]
    assert scored.log_probs == pytest.approx(wanted, abs=tolerance)


@pytest.mark.parametrize("beam", [1, 4])
def test_both_searches_agree(model, sources, beam):
    starts = [[]] * len(sources)
    assert CompiledSearcher(model, beam, "float32")(sources, starts) == TorchSearcher(model, beam)(
        sources, starts
    )


def test_an_output_starts_as_it_is_forced_to(model, sources):
    search, start = CompiledSearcher(model, 4, "float32"), [OPEN, *sources[2][:-1]]
    forced, free = search(sources[:2], [start, []])
    assert forced[: len(start)] == start
    assert [free] == search(sources[1:2], [[]])


def test_loading_leaves_the_threads_to_torch_and_to_the_next_model(shape):
    torch.set_num_threads(2)
    loaded = [load_translator(Transformer(shape, 24), "float32") for _ in range(2)]
    assert [translator.num_translators for translator in loaded] == [2, 2]
    assert torch.get_num_threads() == 2
