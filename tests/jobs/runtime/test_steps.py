from dataclasses import replace

import pytest

from exonym.induction.bootstrap.method import Bootstrap
from exonym.jobs.runtime.job import Job
from exonym.jobs.runtime.steps import STEPS, job_class, version_of

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def upgrade(monkeypatch):
    def upgrade(name):
        monkeypatch.setitem(STEPS, name, replace(STEPS[name], version=STEPS[name].version + 1))

    return upgrade


@pytest.fixture
def said(recorder):
    recorder.say = (messages := []).append
    return messages


def redone(recorder, command):
    recorder.steps.clear()
    command()
    return {title.split()[0] for title in recorder.steps} & {"Load", "Align", "Induce", "Embed", "Generate"}


@pytest.mark.parametrize("name", STEPS)
def test_each_row_names_its_job_and_follows_the_steps_that_it_reads(name):
    job = job_class(name)
    assert issubclass(job, Job)
    assert job.step == name
    assert set(STEPS[name].after) <= set(list(STEPS)[: list(STEPS).index(name)])


def test_the_version_of_a_method_reaches_the_steps_after_induction(monkeypatch):
    before = {name: version_of(name) for name in STEPS}
    monkeypatch.setattr(Bootstrap, "version", Bootstrap.version + 1)
    raised = {name for name in STEPS if version_of(name) != before[name]}
    assert raised == set(list(STEPS)[list(STEPS).index("induction") :])


def test_a_version_reaches_the_later_steps_alone(upgrade):
    before = {name: version_of(name) for name in STEPS}
    upgrade("glossary")
    raised = {name for name in STEPS if version_of(name) != before[name]}
    assert raised == {"glossary", "pseudo pairs", "neural model", "tuned model", "phrase model", "trial"}


@pytest.mark.parametrize(
    ("name", "again"),
    [
        ("graphs loaded", {"Load", "Align", "Induce", "Embed", "Generate"}),
        ("analysis", {"Align", "Induce", "Generate"}),
        ("induction", {"Induce", "Generate"}),
        ("embedding", {"Embed", "Generate"}),
        ("pseudo pairs", {"Generate"}),
    ],
)
def test_an_upgrade_redoes_its_step_and_those_after_it_once(
    project, tmp_path, recorder, upgrade, name, again
):
    def make_everything():
        project.induce()
        project.export_corpus(tmp_path / "out")

    make_everything()
    upgrade(name)
    assert redone(recorder, make_everything) == again
    assert redone(recorder, make_everything) == set()


@pytest.mark.parametrize("raised", ["step", "method"])
def test_a_run_from_an_earlier_version_is_stale_says_so_and_is_no_warm_start(
    project, tmp_path, recorder, upgrade, said, monkeypatch, raised
):
    project.refresh()
    if raised == "step":
        upgrade("induction")
    else:
        monkeypatch.setattr(Bootstrap, "version", Bootstrap.version + 1)
    monkeypatch.setattr(Bootstrap, "remap", lambda *_: pytest.fail("the old scorer was taken over"))
    assert project.status()["run"]["stale"]
    project.export_pairs(tmp_path / "pairs.tsv")
    assert "Run 1 is from an earlier version of Exonym" in recorder.warnings[-1]

    assert project.refresh()["run"] == 2
    assert "Induce pairs: this version of Exonym does it differently, so it is done again." in said
    assert not project.status()["run"]["stale"]

    project.restore_run(1)
    assert project.refresh()["run"] == 1
    assert project.induce()["run"] == 3


def test_an_upgrade_of_induction_makes_the_enhanced_model_stale_and_not_the_baseline(
    project, tmp_path, recorder, upgrade
):
    def stale():
        status = project.status()
        return [status[f"phrase_{name}_model"]["stale"] for name in ("baseline", "enhanced")]

    with (tmp_path / "exonym.toml").open("a") as config:
        config.write('[training]\nengine = "phrase"\n[phrase]\nrounds = 0\n')
    project.train()
    project.train(baseline=True)
    assert stale() == [False, False]
    upgrade("induction")
    assert stale() == [False, True]
    recorder.warnings.clear()
    project.translator()
    assert "enhanced model is from an earlier version" in recorder.warnings[0]
    project.train()
    assert stale() == [False, False]


def test_force_makes_a_new_run_from_the_same_inputs(project, recorder):
    first = project.induce()
    assert project.induce() == first
    assert redone(recorder, lambda: project.induce(force=True)) == {"Induce"}
    assert project.induce() == first | {"run": 2}
    assert project.compare_runs(1) == []
