"""How well planted weights are recovered, beside the default weights, and what training takes.

python -m benchmarks.learning recovery [--trials N] [--swapped SHARE]
python -m benchmarks.learning speed [--papers N] [--reviewers N] [--page]
"""

import resource
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import permutations

import click
import numpy as np

from benchmarks.planted import planted_conference, shared_pairs, unassigned_conference
from chairside.learning import NormalRegression, OrdinalRegression, StructuredSVM, compare
from chairside.learning._learner import Learner
from chairside.learning._past import as_past, coefficients_of, weights_from
from chairside.matching import Weights, assign

CONFERENCES = 3
PLANTED = np.array([0.4, 0.3, 0.2, 0.1])


@click.group()
def main() -> None:
    pass


@main.command()
@click.option("--trials", default=12, help="Each plants 0.4, 0.3, 0.2 and 0.1 in another order.")
@click.option("--swapped", default=0.0, help="The share of the assigned pairs that is shuffled.")
def recovery(trials: int, swapped: float) -> None:
    learners: dict[str, Learner] = {"ssvm": StructuredSVM()}
    for name, kind in ("normal", NormalRegression), ("ordinal", OrdinalRegression):
        learners |= {name: kind(augment=False), f"{name}+coreg": kind(augment=True), f"{name} auto": kind()}
    orders = np.random.default_rng(0).permutation(list(permutations(PLANTED)))
    ranked: dict[str, int] = defaultdict(int)
    shared, chose_coreg = defaultdict(list), 0
    for trial, order in enumerate(orders[:trials]):
        planted, seeds = weights_from(order), range(10 * trial, 10 * trial + CONFERENCES)
        pasts = as_past(planted_conference(planted, seed=seed, swapped=swapped) for seed in seeds)
        new = unassigned_conference(537, 199, seeds.stop)
        found = {name: learner.fit(pasts).weights_ for name, learner in learners.items()}
        chose_coreg += sum(learners[f"{name} auto"].model_.method != name for name in ("normal", "ordinal"))
        for name, weights in (found | {"default": Weights()}).items():
            ranked[name] += bool((np.diff(coefficients_of(weights)[np.argsort(order)]) > 0).all())
            shared[name].append(shared_pairs(planted, weights, new))
    print(f"{'method':15} ranked as planted   pairs shared on a new conference: mean, least")
    for name, shares in shared.items():
        print(f"{name:15} {ranked[name]:2} of {len(shares):<13} {np.mean(shares):.1%}  {min(shares):.1%}")
    print(f"Held-out confidence chose COREG in {chose_coreg} of {2 * len(orders[:trials])} fits.")


@main.command()
@click.option("--papers", default=537)
@click.option("--reviewers", default=199)
@click.option("--page", is_flag=True, help="Also time the comparison of all methods that the page shows.")
def speed(papers: int, reviewers: int, page: bool) -> None:
    planted = weights_from(PLANTED)
    conferences = [planted_conference(planted, papers, reviewers, seed=seed) for seed in range(CONFERENCES)]
    tasks: dict[str, Callable[[], object]] = {
        "one assignment of each": lambda: [assign(conference) for conference in conferences],
        "normal": partial(NormalRegression().fit, conferences),
        "ordinal": partial(OrdinalRegression().fit, conferences),
        "ssvm": partial((svm := StructuredSVM()).fit, conferences),
    }
    if page:
        tasks["comparison"] = partial(compare, conferences)
    print(f"{CONFERENCES} conferences of {papers:,} × {reviewers:,}")
    for name, task in tasks.items():
        wall, processor = time.perf_counter(), time.process_time()
        task()
        print(
            f"{name:24} {time.perf_counter() - wall:6.1f} s, CPU {time.process_time() - processor:6.1f} s",
            flush=True,
        )
    print(f"SVM: {svm.n_iter_} rounds, converged: {svm.converged_}")
    print(f"Its weights: {coefficients_of(svm.weights_).round(3)}, planted: {PLANTED}")
    print(
        f"Peak memory, generation included: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB"
    )


if __name__ == "__main__":
    main()
