"""Bootstrapped induction on harder variations of DBP15K, and beside the literature's Hits@1.

It calls the algorithm directly, without servers. Papers match only among the 10,500 test entities, all
of which are known to have a counterpart. That restriction is applied here, to the last round's scores.
"""

from collections.abc import Collection, Sequence

import numpy as np
from datasets import argument_parser, read_links
from variations import Link, Variation, vary

from exonym import read_graph
from exonym.core.graphs import Graph
from exonym.core.pairs import Seed
from exonym.core.progress import Step
from exonym.evaluation.pairs import score_links
from exonym.induction.bootstrap.acceptance import rank
from exonym.induction.bootstrap.arrays import Sides
from exonym.induction.bootstrap.constraints import SeedConstraints
from exonym.induction.bootstrap.evidence.interface import EvidenceInputs
from exonym.induction.bootstrap.evidence.kinds import prepare_evidence
from exonym.induction.bootstrap.marginals import match
from exonym.induction.bootstrap.pipeline import conclude
from exonym.induction.bootstrap.rounds import Round, cold_rounds
from exonym.induction.interface import Supervision
from exonym.induction.settings import InductionSettings

ASKED = (0.8, 0.9, 0.97)
CASES = {
    "zh, names off": ("zh", Variation(names=False)),
    "ja, names off": ("ja", Variation(names=False)),
    "zh, 20% removed": ("zh", Variation(removed=0.2)),
    "ja, 40% removed": ("ja", Variation(removed=0.4)),
    "zh, 20% removed, half the edges": ("zh", Variation(removed=0.2, edges=0.5)),
    "zh, 20% removed, 50 seeds": ("zh", Variation(removed=0.2, seeds=50)),
    "ja, 20% removed, names off": ("ja", Variation(removed=0.2, names=False)),
    "zh, 30% of the seeds wrong": ("zh", Variation(wrong_seeds=0.3)),
}


def restricted_hits(graphs: Sequence[Graph], last: Round, test: Collection[Link]) -> float:
    sources, targets = np.array([(graphs[0].index[s], graphs[1].index[t]) for s, t in test]).T
    marginals = last.marginals
    allowed = np.isin(marginals.source, sources) & np.isin(marginals.target, targets)
    # Raising all the odds takes away the option of having no match.
    again = match(
        marginals.shape, marginals.source[allowed], marginals.target[allowed], last.log_odds[allowed] + 8
    )
    return float(np.mean(again.partners()[0][sources] == targets))


def measure(graphs: Sequence[Graph], gold: set[Link], given: Sequence[Link], names: bool) -> list[str]:
    supervision = Supervision([Seed(graphs[0].index[s], graphs[1].index[t], 1.0, "file") for s, t in given])
    inputs = EvidenceInputs(Sides(*graphs), supervision, InductionSettings(use_names=names), map)
    last = cold_rounds(prepare_evidence(inputs), SeedConstraints.of(supervision), inputs.degrees, Step(""))
    findable = {(s, t) for s, t in gold if s in graphs[0].index and t in graphs[1].index} - set(given)
    cells = []
    for precision in ASKED:
        outcome = conclude(inputs, last, rank(last.marginals, last.log_odds), precision)
        pairs = {(pair.source_id, pair.target_id) for pair in outcome.pairs if pair.accepted}
        ranking = {
            entity.id: [graphs[1].entities[t].id for t in ranked if t >= 0]
            for entity, ranked in zip(graphs[0].entities, outcome.ranking.targets.tolist(), strict=True)
        }
        scores = score_links(pairs - (set(given) & gold), gold - set(given), findable, ranking)
        cells.append(f"{scores.precision or 0:.3f} / {scores.recall:.3f}")
    return [
        *cells,
        f"{scores.hits_at_1:.3f}",
        f"{restricted_hits(graphs, last, findable):.3f}",
        str(last.number),
    ]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--only", nargs="+", type=int, default=range(len(CASES)), help="case numbers, from 0")
    arguments = parser.parse_args()
    print("| Case |", " | ".join(f"Asked {p}" for p in ASKED), "| Hits@1 | Restricted | Rounds |")
    print("|---" * 7 + "|")
    for title, (language, variation) in (list(CASES.items())[number] for number in arguments.only):
        folder = arguments.data / f"dbp15k/{language}_en"
        whole = [read_graph(folder / f"{code}.nt.xz", code) for code in ("en", language)]
        gold = read_links(folder / "links.tsv")
        graphs, given = vary(whole, gold, read_links(folder / "seeds30.tsv"), variation)
        print(f"| {title} |", " | ".join(measure(graphs, gold, given, variation.names)), "|")


if __name__ == "__main__":
    main()
