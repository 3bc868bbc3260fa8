"""Keeping the current run up to date. The steps themselves are imported only when they have work to do."""

from collections.abc import Mapping

from ...core.errors import ExonymError
from ...core.fingerprints import fingerprint
from ...glossary.decisions import ReviewedPairs
from ...induction.settings import InductionSettings
from ...store import runs
from ...store.runs import Provenance, Run
from ...store.steps import record_step, step_counts, step_fingerprint
from ..ingest.loading import input_sizes, load
from ..ingest.snapshots import names_fingerprints
from ..runtime.workspace import Workspace
from .results import current_verdicts, files_and_edits
from .write_back import write_back

_RESTORED = "restored run"


def induce(workspace: Workspace, settings: InductionSettings | None) -> Run:
    """Bring the current run up to date. Without settings, any run made from the same inputs will do."""
    run = renew_run(workspace, prepare_inputs(workspace), settings)
    write_back(workspace)
    return run


def renew_run(
    workspace: Workspace, inputs: str, settings: InductionSettings | None, warm: bool = False
) -> Run:
    """Return the current run if it will do, or store a new one. A `warm` one starts from the current."""
    config, store = workspace.config, workspace.store
    decided, files = current_verdicts(workspace), files_and_edits(workspace, workspace.induction_files)
    wanted = settings or config.induction
    embedding = config.embedding if wanted.method == "linear" else None
    request = fingerprint(wanted, embedding, decided.approved, sorted(decided.rejected))
    if run := runs.current_run(store):
        fits = run.provenance.request == request if settings else _holds(workspace, run, decided)
        restored = step_fingerprint(store, _RESTORED) == fingerprint(run.id, inputs)
        if (run.provenance.inputs == inputs and fits) or (restored and (warm or not settings)):
            workspace.progress.skip("Induce pairs")
            runs.confirm_files(store, run, files)
            return run
    from .pair_finding import make_run

    return make_run(workspace, wanted, decided, Provenance(files, inputs, request), run if warm else None)


def restore_run(workspace: Workspace, run: Run) -> None:
    """Make an earlier run current. Refreshing and training keep it until the inputs next change."""
    with workspace.store.transaction():
        runs.make_current(workspace.store, run.id)
        digest = fingerprint(run.id, _stored_inputs(workspace))
        record_step(workspace.store, _RESTORED, digest, {"run": run.id} | input_sizes(workspace))


def require_graphs(workspace: Workspace) -> None:
    """Report missing graphs and files before any server starts."""
    if not workspace.config.has_graphs:
        raise ExonymError("This project has no graphs. Name them as `source` and `target` under [graphs].")
    _ = workspace.induction_files


def prepare_inputs(workspace: Workspace) -> str:
    """Load and analyse whatever has changed, and return a fingerprint of all that an induction reads."""
    require_graphs(workspace)
    load(workspace)
    return analyse_inputs(workspace)


def analyse_inputs(workspace: Workspace) -> str:
    """Bring what the stored corpus says about the stored names up to date."""
    store, seed = workspace.store, workspace.config.seeds.alignment_seed
    digest = fingerprint(step_fingerprint(store, "training pairs"), names_fingerprints(workspace), seed)
    if step_fingerprint(store, "analysis") != digest:
        from ..ingest.analysis import analyse_corpus

        analyse_corpus(workspace, digest)
    elif workspace.config.corpus.train:
        workspace.progress.skip("Find mentions and align words")
    return _stored_inputs(workspace)


def accepted_sizes(workspace: Workspace, run: Run | None) -> Mapping[str, int]:
    """Return the inputs' sizes when the current run was made, or restored."""
    restored = step_counts(workspace.store, _RESTORED)
    if run and restored.pop("run", None) == run.id:
        return restored
    return (run and run.sizes) or input_sizes(workspace)


def _stored_inputs(workspace: Workspace) -> str:
    graphs, analysis = (step_fingerprint(workspace.store, step) for step in ("graphs", "analysis"))
    return fingerprint(graphs, analysis, workspace.induction_setup)


def _holds(workspace: Workspace, run: Run, decided: ReviewedPairs) -> bool:
    """Whether every approval that a run built on still stands. Newer decisions need no new run."""
    approved = {(pair.source_id, pair.target_id) for pair in decided.approved}
    return runs.seeds_from(workspace.store, run.id, "review") <= approved
