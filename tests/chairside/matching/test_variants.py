"""Each variant of a bare problem against brute force or HiGHS."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import linprog

from chairside import Infeasible, InputError, Pairs
from chairside.matching import Eligibility, Quota, Rules, WarmStart, solve
from chairside.matching._exact import _rounding, _rules
from chairside.matching._flow import _start
from tests.matching_cases import chosen, even_problem, random_problem
from tests.oracles import all_assignments, assert_feasible, cost, keeps_rules, linear_optimum, loads_of


def ties(problem, pairs):
    return len(pairs & set(problem.unwilling)), (loads_of(pairs, problem.shape[1]) ** 2).sum()


def assert_equals_brute_force(problems, rank):
    solved = 0
    for problem in problems:
        ranks = [rank(problem, pairs) for pairs in all_assignments(problem) if keeps_rules(problem, pairs)]
        if not ranks:
            with pytest.raises(Infeasible):
                solve(problem)
            continue
        solution = solve(problem)
        assert_feasible(problem, solution.pairs)
        assert keeps_rules(problem, set(solution.pairs))
        assert rank(problem, set(solution.pairs)) == pytest.approx(min(ranks)), problem.seed
        assert solution.optimal
        solved += 1
    assert solved >= 15


def tiny(count, papers=4, reviewers=4, **changes):
    """Each change is a function of a random generator."""
    for seed in range(count):
        rng = np.random.default_rng(seed)
        problem = random_problem(seed, papers, reviewers, seed % 4, 3, forbidden_share=0.08)
        roomy = {"min_loads": problem.min_loads // 2, "max_loads": problem.max_loads + 1} if seed % 3 else {}
        yield replace(problem, **roomy, **{name: make(rng) for name, make in changes.items()})


def test_load_penalties(starved):
    problems = tiny(50, load_penalty=lambda rng: rng.choice([0.5, 1, 3]))
    assert_equals_brute_force(problems, lambda problem, pairs: (cost(problem, pairs), *ties(problem, pairs)))


def test_a_load_far_above_the_mean_pays_its_whole_penalty():
    costs = np.full((40, 40), 20.5)
    costs[:, 0] = 0
    problem = even_problem(costs, 1, min_loads=np.zeros(40, int), max_loads=np.full(40, 40), load_penalty=1)
    assert solve(problem).pairs.per_reviewer(40)[0] == 21


@pytest.mark.parametrize("change_cost", [0.5, 2, np.inf])
def test_rebalancing(starved, change_cost):
    def rank(problem, pairs):
        dropped = len(set(problem.previous) - pairs)
        return cost(problem, pairs) + dropped * min(change_cost, 1000), *ties(problem, pairs)

    problems = tiny(
        35,
        previous=lambda rng: chosen(rng.random((4, 4)) < 0.4),
        change_cost=lambda rng: change_cost,
        load_penalty=lambda rng: rng.choice([0, 0.5]),
    )
    assert_equals_brute_force(problems, rank)


def two_groups(rng):
    groups = rng.permutation([0, 0, 0, 1, 1, 2])
    return Rules(quotas=tuple(Quota(str(g), groups == g, 1) for g in range(rng.integers(1, 3))))


@pytest.mark.parametrize("rules", [two_groups, lambda rng: Rules(institutions=rng.integers(-1, 3, 6))])
def test_rules_that_are_a_flow(starved, rules):
    problems = tiny(70, 3, 6, rules=rules)
    assert_equals_brute_force(problems, lambda problem, pairs: (cost(problem, pairs), *ties(problem, pairs)))


def test_a_required_tag_over_many_rounds_equals_highs(starved):
    quotas = (Quota("even", np.arange(24) % 2 == 0, 1),)
    # With seed 29, a pair comes to be worth adding only because its group's price has risen.
    for seed in range(20, 32):
        costs = np.random.default_rng(seed).random((24, 24))
        problem = even_problem(
            costs, rules=Rules(quotas=quotas), min_loads=np.zeros(24, int), max_loads=np.full(24, 3)
        )
        assert solve(problem).cost == pytest.approx(linear_optimum(costs, 3, 0, 3, quotas=quotas)), seed


def test_as_many_bidders_as_possible_get_a_wish(starved):
    def rank(problem, pairs):
        content = {reviewer for _, reviewer in pairs & set(problem.rules.wished)}
        return -len(content), cost(problem, pairs), *ties(problem, pairs)

    assert_equals_brute_force(
        tiny(50, rules=lambda rng: Rules(wished=chosen(rng.random((4, 4)) < 0.3))), rank
    )


def crossing(rng):
    return Rules(
        quotas=tuple(Quota(name, rng.random(5) < 0.7, 1) for name in "ab"[: rng.integers(3)]),
        institutions=rng.integers(-1, 4, 5),
        authorships=Pairs(range(3), rng.permutation(5)[:3]),
    )


def test_crossing_rules_and_mutual_reviews(starved):
    problems = tiny(70, 3, 5, rules=crossing, load_penalty=lambda rng: rng.choice([0, 0.5]))
    problems = (replace(p, forbidden=Pairs.union(p.forbidden, p.rules.authorships)) for p in problems)
    assert_equals_brute_force(problems, cost)


def test_without_the_integer_solver_the_gap_brackets_the_optimum(monkeypatch):
    rng = np.random.default_rng(0)
    authorships = Pairs(range(30), np.arange(30) % 15)
    quotas = tuple(Quota(name, rng.random(15) < 0.5, 1) for name in "ab")
    rules = Rules(quotas=quotas, institutions=np.arange(15) // 2, authorships=authorships)
    problem = even_problem(
        rng.random((30, 15)), rules=rules, forbidden=authorships, min_loads=np.zeros(15, int)
    )
    exact = solve(problem)
    monkeypatch.setattr(_rules, "MOST_PAIRS", 0)
    rough = solve(problem)
    assert keeps_rules(problem, set(rough.pairs))
    assert (exact.optimal, exact.gap, rough.optimal) == (True, 0, False)
    assert rough.cost - rough.gap - 1e-6 <= exact.cost <= rough.cost


@pytest.mark.parametrize("share", [0.01, 0.5])
def test_fairness(share):
    def rank(problem, pairs):
        panels = [[problem.costs[pair] for pair in pairs if pair[0] == paper] for paper in range(4)]
        means = sorted(np.mean(panel) for panel in panels if panel)
        worst = means[-int(np.ceil(share * len(means))) :]
        return round(sum(worst), 9), cost(problem, pairs)

    assert_equals_brute_force(tiny(30, fairness=lambda rng: share), rank)


def test_fairness_beyond_the_integer_solver_raises_the_worst_and_tells_the_price():
    rng = np.random.default_rng(0)
    problem = even_problem(-np.outer(rng.random(300) + 0.5, rng.random(150)) - 0.1 * rng.random((300, 150)))
    plain, fair = solve(problem), solve(replace(problem, fairness=0.1))
    assert_feasible(problem, fair.pairs)
    means = np.bincount(fair.pairs.papers, problem.costs[fair.pairs.papers, fair.pairs.reviewers]) / 3
    assert fair.fairness.after == pytest.approx(np.sort(means)[-30:].mean())
    assert fair.fairness.after < fair.fairness.before - 0.05
    assert fair.fairness.price == pytest.approx(fair.cost - plain.cost)
    assert not fair.optimal


@pytest.mark.parametrize("cap", [0.5, 0.3, 2 / 3])
def test_the_lottery_equals_highs(starved, cap):
    rng = np.random.default_rng(0)
    forbidden = rng.random((20, 14)) < 0.1
    problem = even_problem(rng.random((20, 14)), 2, forbidden=chosen(forbidden), max_probability=cap)
    per_reviewer = np.kron(np.ones(20), np.eye(14))
    best = linprog(
        problem.costs.ravel(),
        A_ub=np.vstack([per_reviewer, -per_reviewer]),
        b_ub=np.concatenate([problem.max_loads, -problem.min_loads]),
        A_eq=np.kron(np.eye(20), np.ones(14)),
        b_eq=problem.demands,
        bounds=[(0, 0 if closed else cap) for closed in forbidden.ravel()],
    )
    lottery = solve(problem).lottery
    assert lottery.values.max() <= cap + 1e-12
    assert lottery.values @ problem.costs[lottery.papers, lottery.reviewers] == pytest.approx(best.fun)


def test_draws_keep_every_constraint_and_have_the_lotterys_marginals():
    rules = Rules(institutions=np.array([0, 0, 1, 1, 2, 3, 4, 5]))
    problem = even_problem(
        np.random.default_rng(1).random((6, 8)),
        2,
        forbidden=Pairs([0, 1], [0, 5]),
        pinned=Pairs([2], [3]),
        rules=rules,
        max_probability=0.4,
    )
    draws, counts = 300, Counter()
    for seed in range(draws):
        solution = solve(replace(problem, seed=seed))
        assert_feasible(problem, solution.pairs)
        assert keeps_rules(problem, set(solution.pairs))
        counts.update(solution.pairs)
    assert counts.keys() <= set(solution.lottery)
    for pair, chance in zip(solution.lottery, solution.lottery.values, strict=True):
        assert abs(counts[pair] / draws - chance) <= 3.5 * np.sqrt(chance * (1 - chance) / draws)
    assert list(solve(replace(problem, seed=seed)).pairs) == list(solution.pairs)


def test_a_draw_refuses_rules_that_it_cannot_keep():
    with pytest.raises(InputError, match="random draw"):
        solve(even_problem(np.zeros((4, 9)), max_probability=0.5, rules=Rules(authorships=Pairs([0], [0]))))


def test_ineligible_pairs_are_as_good_as_forbidden():
    rng = np.random.default_rng(0)
    eligibility = Eligibility(np.arange(30) % 3, rng.random((3, 20)) < 0.6)
    problem = even_problem(
        rng.random((30, 20)), eligibility=eligibility, min_loads=np.zeros(20, int), max_loads=np.full(20, 6)
    )
    closed = chosen(~eligibility.allowed[eligibility.kinds])
    assert solve(problem).cost == pytest.approx(linear_optimum(problem.costs, 3, 0, 6, closed))


@pytest.mark.parametrize(("large", "unsettled"), [(False, 0), (True, 0), (True, 0.1), (True, 1)])
def test_a_warm_start_however_stale_gives_the_optimum_of_highs(monkeypatch, large, unsettled):
    if large:
        monkeypatch.setattr(_rounding, "LARGE", 0)
        monkeypatch.setattr(_start, "_RESUMED_ABOVE", 0)
        monkeypatch.setattr(_start, "_MOST_UNSETTLED", unsettled)
    rng = np.random.default_rng(0)
    problem = even_problem(rng.random((300, 40)).round(4))
    first = solve(problem)
    edited = replace(problem, forbidden=first.pairs.where(slice(0, 60, 3)), pinned=Pairs([50, 60], [1, 2]))
    best = linear_optimum(problem.costs, 3, 22, 23, edited.forbidden, edited.pinned)
    nonsense = WarmStart(chosen(rng.random((300, 40)) < 0.2), np.append(rng.normal(size=39) * 1e9, np.nan))
    for start in first.warm_start, nonsense:
        solution = solve(edited, warm_start=start)
        assert_feasible(edited, solution.pairs)
        assert solution.cost == pytest.approx(best)
