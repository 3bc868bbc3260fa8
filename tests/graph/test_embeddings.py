import numpy as np
import pytest
import torch

from exonym.graph.embeddings import build_model, embed
from exonym.graph.settings import EmbeddingSettings

MODELS = ["TransE", "TransH", "TransR", "TransD"]


def clamp(x):
    return x / max(1, x.norm())


def trans_h(h, r, t):
    normal, translation = r
    assert normal.norm().item() == pytest.approx(1)
    return -((h[0] - (h[0] @ normal) * normal) + translation - (t[0] - (t[0] @ normal) * normal)).norm()


FORMULAS = {
    "TransE": lambda h, r, t: -(h[0] + r[0] - t[0]).norm(),
    "TransH": trans_h,
    "TransR": lambda h, r, t: -(clamp(h[0] @ r[1]) + r[0] - clamp(t[0] @ r[1])).norm(),
    "TransD": lambda h, r, t: (
        -((clamp(h[0] + r[1] * (h[1] @ h[0])) + r[0] - clamp(t[0] + r[1] * (t[1] @ t[0]))).norm() ** 2)
    ),
}


@pytest.mark.parametrize("name", MODELS)
def test_each_model_scores_by_its_formula(name, tmp_path, monkeypatch):
    monkeypatch.setenv("PYKEEN_HOME", str(tmp_path))
    from pykeen.triples import CoreTriplesFactory

    triple = torch.tensor([[0, 0, 1]])
    model = build_model(EmbeddingSettings(model=name, dimension=6), CoreTriplesFactory.create(triple))
    model.post_parameter_update()
    h, t = ([table()[entity] for table in model.entity_representations] for entity in (0, 1))
    r = [table()[0] for table in model.relation_representations]
    assert model.score_hrt(triple).item() == pytest.approx(FORMULAS[name](h, r, t).item(), abs=1e-5)


@pytest.mark.parametrize("name", MODELS)
def test_entities_with_the_same_neighbours_end_up_close(name):
    triples = np.array([(n, r, 40 + 4 * r + n % 4) for n in range(40) for r in (0, 1)], np.int32)
    vectors = embed(EmbeddingSettings(model=name, dimension=16, epochs=20), triples, 49)
    similarity = vectors[:40] @ vectors[:40].T - 2 * np.eye(40)
    assert np.mean(similarity.argmax(axis=1) % 4 == np.arange(40) % 4) > 0.8
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1] * 48 + [0], abs=1e-5)
