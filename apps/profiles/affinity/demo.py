from apps.conferences.access import Access
from apps.profiles.affinity.computing import compute, plan_for
from apps.profiles.affinity.recipes import Recipe
from chairside._progress import silent


def add_affinities(access: Access) -> None:
    """By TF-IDF, because a model is downloaded only when a chair asks for it."""
    compute(plan_for(access.conference, Recipe(method="tfidf")), silent)
