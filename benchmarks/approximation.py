"""What `bootstrap` loses by limiting each entity's search, on the graphs that scale.py has generated.

After an induction, a sample of the linked entities searches again, within the limit and then without one.
Searching every entity without it would take hours.
"""

import argparse
import random
from pathlib import Path

import numpy as np
from datasets import read_links
from generated import LANGUAGES

from exonym import read_graph
from exonym.core.pairs import Seed
from exonym.core.parallel import thread_map
from exonym.core.progress import Step
from exonym.induction.bootstrap import kernels
from exonym.induction.bootstrap.candidates import gather, pair_keys
from exonym.induction.bootstrap.known import Known
from exonym.induction.bootstrap.pipeline import directions
from exonym.induction.bootstrap.rounds import bootstrap
from exonym.induction.bootstrap.views import profile_graphs

SAMPLE = 5000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    source, target = graphs = [read_graph(folder / f"{language}.nt", language) for language in LANGUAGES]
    seeds, links = (
        [(source.index[s], target.index[t]) for s, t in sorted(read_links(folder / f"{name}.tsv"))]
        for name in ("seeds", "links")
    )
    ways = directions(profile_graphs(graphs, True, map))
    last = bootstrap(ways, Known.of([Seed(s, t, 1, "file") for s, t in seeds], ()), Step(""), thread_map)
    sample = np.array(random.Random(0).sample(links, SAMPLE))
    asking = [np.isin(np.arange(len(graph)), ends) for graph, ends in zip(graphs, sample.T, strict=True)]
    for title, budget in {"Limited": kernels.BUDGET, "Exhaustive": 2**28}.items():
        kernels.BUDGET = budget
        found = gather(ways, last.heard, np.empty(0, np.int64), thread_map, asking)
        proposed = found.keys[found.proposed[0] | found.proposed[1]]
        print(f"{title}: {np.isin(pair_keys(*sample.T), proposed).mean():.2%} of the links are proposed")


if __name__ == "__main__":
    main()
