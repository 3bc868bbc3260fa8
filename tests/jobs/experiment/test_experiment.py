from itertools import chain, repeat

import pytest

from exonym import ExonymError

SYSTEMS = ["rnn", "transformer", "transformer+RC+TransE", "transformer+names"]
CONFIG = f"""
[training]
preset = "tiny"
steps = 8
[experiment]
systems = {SYSTEMS}
pair_counts = [1, 4]
context_shares = [1.0]
repeats = [2]
"""


def configure(folder, text):
    with (folder / "exonym.toml").open("a") as config:
        config.write(text)


@pytest.fixture
def ray_train_once(training_in_process, monkeypatch):
    """The first training is a trunk, which only an experiment makes, so Ray Train runs that one."""
    from exonym.jobs.training.ray import trainer

    runners = chain([training_in_process], repeat(trainer.run_training))
    monkeypatch.setattr(trainer, "run_training", lambda *arguments: next(runners)(*arguments))


def test_a_small_grid_resumes_and_leaves_the_project_as_it_was(
    project, ray_train_once, tmp_path, monkeypatch
):
    from exonym.jobs.experiment import neural_trials

    configure(tmp_path, CONFIG)
    train_model, trained = neural_trials.train_model, []

    def stop_once(training, *arguments):
        trained.append(training.title.removeprefix("Train "))
        if len(trained) == 3:
            raise KeyboardInterrupt
        return train_model(training, *arguments)

    monkeypatch.setattr(neural_trials, "train_model", stop_once)
    with pytest.raises(KeyboardInterrupt):
        project.experiment()
    rows = project.experiment()

    assert trained == [SYSTEMS[2], SYSTEMS[2], "rnn", "rnn", "transformer", "transformer+names"]
    assert [(row["model"], row["steps"]) for row in rows] == [(system, 8) for system in SYSTEMS]
    assert [row["p"] is None for row in rows] == [True, True, False, False]
    assert "Choosing δ" in (tmp_path / "experiment.html").read_text()
    assert project.status()["run"] is None


@pytest.mark.parametrize("system", ["lstm", "rnn+TransE+RC", "transformer+Word2Vec"])
def test_an_unknown_system_is_named(project, tmp_path, system):
    configure(tmp_path, f"[experiment]\nsystems = ['{system}']\n")
    with pytest.raises(ExonymError, match="is not a system"):
        project.experiment()
