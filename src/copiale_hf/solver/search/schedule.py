"""Sharing restarts among the hypotheses, in rounds, and knowing when to stop."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import chain, cycle, islice, repeat

from ...ciphers import Entry
from .annealing import Effort
from .candidate import PROMISING_FIT, Candidate
from .problem import Design, Problem
from .restart import adopt, restart
from .runner import Restart, Runner
from .verdict import judge, shared_share

LEVELS = (0, 1, 1, 2, 2, 2, 3, 3, 3)
"""Of each round. With a time limit, the last is repeated until the time is up."""
ROUND = 8
RANKS = (0, 0, 1, 0, 0, 2)
"""Which of the leading hypotheses get a round's first restarts. The rest go to the others in turn."""
AGREEMENT = 0.9
SAME_SCORE = 1.0
CONVERGED_AFTER = 5
MOST_CONFIRMING_ROUNDS = 2

_warm: set[str] = set()


def warm_up(problems: Sequence[Problem]) -> None:
    """Compile or load the kernels and, for a single language, build its tables: none of that is search."""
    for problem in problems:
        if problem.design.name not in _warm:
            opening = problem.with_stream(problem.stream.part(0, 60))
            restart(opening, Runner(0, 1).effort(0))
            _warm.add(problem.design.name)
    if len({problem.language for problem in problems}) == 1:
        for problem in problems:
            _ = problem.automaton, problem.units


def search(problems: Sequence[Problem], runner: Runner, rounds: int = len(LEVELS)) -> Candidate:
    """The best key. `runner` keeps the restarts."""
    cold = [problem for problem in problems if problem.starts_cold]
    levels = chain(LEVELS[:rounds], repeat(LEVELS[-1]) if runner.seconds and rounds >= len(LEVELS) else ())
    shared_out: Candidate | None = None
    confirming_rounds = 0
    for number, level in enumerate(levels):
        if runner.best and judge(runner.best) == "solved":
            confirming_rounds += 1
            plan = [(runner.best.problem, min(level, 2))] * ROUND
        else:
            plan = _plan(cold, runner, number, level)
        tasks = [partial(_fresh, problem, runner.effort(index, level)) for index, (problem, level) in enumerate(plan)]
        with closing(runner.run(tasks)) as results:
            for _, (following, _level) in zip(results, plan[1:] + plan[:1], strict=False):
                if not runner.cut_short and _makes_pointless(runner, following):
                    break
        assert runner.best is not None
        if not runner.cut_short and _is_news(runner.best, shared_out):
            _share_out(problems, runner)
            shared_out = runner.best
        if runner.cut_short or _is_confirmed(runner) or confirming_rounds == MOST_CONFIRMING_ROUNDS:
            break
        if level >= 2 and _has_converged(runner):
            break
    assert runner.best is not None
    return runner.best


def _plan(problems: list[Problem], runner: Runner, number: int, level: int) -> list[tuple[Problem, int]]:
    scores = {each.candidate.problem: each.score for each in sorted(runner.restarts, key=lambda each: each.score)}
    ranked = sorted(problems, key=lambda problem: -scores.get(problem, 0))
    if number < 2:
        return [(problem, level) for problem in islice(cycle(ranked), max(ROUND, len(ranked)))]
    leading = [ranked[rank % len(ranked)] for rank in RANKS]
    # A wrong design can lead until the right one has had a lucky start, so each design's best stays in the race.
    best_of_design = {problem.form: problem for problem in reversed(ranked)}
    others = [problem for problem in best_of_design.values() if problem not in leading]
    others += islice(cycle(ranked), 2 * number, 2 * number + 2)
    return [(problem, level if problem is ranked[0] else 1) for problem in leading + others]


def _fresh(problem: Problem, effort: Effort) -> Restart:
    return Restart.of(restart(problem, effort))


def _adopted(problem: Problem, entries: Mapping[str, Entry], effort: Effort) -> Restart:
    return Restart.of(adopt(problem, entries, effort), is_independent=False)


def _share_out(problems: Sequence[Problem], runner: Runner) -> None:
    """Try the best key in the other languages, since a kindred one may have found it first; then in kindred designs."""
    assert runner.best is not None
    found = runner.best.problem
    _offer([each for each in problems if each.form == found.form], runner)
    if not runner.cut_short:
        language = runner.best.problem.language
        _offer(
            [each for each in problems if each.language == language and _are_akin(each.design, found.design)], runner
        )


def _offer(problems: Sequence[Problem], runner: Runner) -> None:
    assert runner.best is not None
    takers = [problem for problem in problems if problem is not runner.best.problem]
    tasks = [partial(_adopted, each, runner.best.entries, runner.effort(index)) for index, each in enumerate(takers)]
    list(runner.run(tasks))


def _are_akin(one: Design, other: Design) -> bool:
    return max(one.lengths) == max(other.lengths) and one.is_substitution == other.is_substitution


def _makes_pointless(runner: Runner, following: Problem) -> bool:
    """Whether the best key so far makes the next restart of a round pointless."""
    assert runner.best is not None
    return judge(runner.best) == "solved" and (following is not runner.best.problem or _is_confirmed(runner))


def _is_news(best: Candidate, earlier: Candidate | None) -> bool:
    if best.fit < PROMISING_FIT / 2 or best.gain < 0.8 * best.key_cost:
        return False
    return earlier is None or shared_share(best.uses, best.entries, earlier.entries) < AGREEMENT


def _is_confirmed(runner: Runner) -> bool:
    """Whether the best key is a solution that two restarts have reached on their own."""
    best = runner.best
    if best is None or best.fit < PROMISING_FIT:
        return False
    others = [each.candidate for each in runner.restarts if each.is_independent and each.candidate.fit > PROMISING_FIT]
    agreeing = sum(shared_share(best.uses, best.entries, other.entries) >= AGREEMENT for other in others)
    return agreeing >= 2 and judge(best) == "solved"


def _has_converged(runner: Runner) -> bool:
    assert runner.best is not None
    floor = runner.best.score - SAME_SCORE
    return sum(each.is_independent and each.score > floor for each in runner.restarts) >= CONVERGED_AFTER
