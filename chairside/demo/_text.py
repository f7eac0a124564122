"""Titles and abstracts that read like papers of the given areas."""

from collections.abc import Sequence
from random import Random

from chairside.demo._areas import Area

_QUALITIES = ["scalable", "robust", "adaptive", "efficient", "provable", "simple", "incremental", "practical"]
_TITLES = [
    "{quality} {task} with {method}",
    "{method} for {task} on {data}",
    "rethinking {task} for {other_data}",
    "{quality} {task} by combining {method} and {other_method}",
    "on the limits of {method} in {task}",
    "from {other_task} to {task}: a study of {method}",
    "towards {quality} {task} on {data}",
]
_SENTENCES = [
    [
        "{task} is a central problem in the study of {data}.",
        "many applications rely on {task}, yet {data} remain hard to handle.",
        "we revisit {task} in the setting of {data}.",
    ],
    [
        "earlier work builds on {second_method}, which can break down on {other_data}.",
        "the usual remedy, {second_method}, was designed with {second_task} in mind.",
        "despite progress in {second_task}, methods based on {second_method} stay costly.",
    ],
    [
        "we propose a {quality} approach that joins {method} with {other_method}.",
        "our method applies {method} first and refines the result through {other_method}.",
        "the key idea is to treat it as {other_task} and to solve that with {method}.",
    ],
    [
        "experiments on {data} and {second_data} show clear gains in {task}.",
        "an analysis explains when {method} can help, and tests on {second_data} bear it out.",
        "on {second_data}, the approach matches strong baselines for {task} at a fraction of the cost.",
    ],
]


def title_and_abstract(areas: Sequence[Area], rng: Random) -> tuple[str, str]:
    """Mostly about the first area, with a little of the last."""
    main, other = areas[0], areas[-1]
    slots = {"quality": rng.choice(_QUALITIES)}
    for slot, own, others in (
        ("task", main.tasks, other.tasks),
        ("method", main.methods, other.methods),
        ("data", main.data, other.data),
    ):
        slots[slot], slots[f"second_{slot}"] = rng.sample(own, 2)
        slots[f"other_{slot}"] = rng.choice([phrase for phrase in others if phrase != slots[slot]])
    title, *sentences = (rng.choice(forms).format(**slots) for forms in [_TITLES, *_SENTENCES])
    return _capitalised(title), " ".join(map(_capitalised, sentences))


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]
