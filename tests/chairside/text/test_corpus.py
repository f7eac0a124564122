import math
from collections import Counter

import numpy as np
import pytest

from chairside.text import Corpus, terms

TEXTS = [
    "Sparse flows: solving flow problems with sparse networks",
    "Neural networks for parsing queries",
    "A query language for networks",
    "",
    "The of and",
]


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("Eﬃcient CLASSIFIERS", "efficient classifier"),
        ("naïve Schrödinger", "naive schrodinger"),
        (r"We propose \emph{robust} <i>parsers</i> &amp; 12 graphs", "robust parser graph"),
        ("optimi\u00adzation", "optimization"),
    ],
)
def test_spelling_and_markup_do_not_change_the_terms(typed, clean):
    assert terms(typed) == terms(clean) != []


def test_text_without_spaces_shares_terms():
    assert set(terms("机器学习方法")) & set(terms("深度学习")) == {"学习"}


def by_hand(text):
    holders = Counter(term for other in TEXTS for term in set(terms(other)))
    weights = {
        term: math.log(1 + count) * math.log((len(TEXTS) + 1) / (max(holders[term], 1) + 0.5))
        for term, count in Counter(terms(text)).items()
    }
    return {term: weight / math.hypot(*weights.values()) for term, weight in weights.items()}


@pytest.mark.parametrize("text", [*TEXTS, "Flows of unheard-of zebras"])
def test_cosines_follow_the_formula(text):
    corpus = Corpus(TEXTS)
    expected = [sum(by_hand(other).get(term, 0) * w for term, w in by_hand(text).items()) for other in TEXTS]
    further = Corpus([text], corpus.vocabulary).vectors[:, : corpus.vectors.shape[1]]
    cosines = (further @ corpus.vectors.T).toarray()[0]
    np.testing.assert_allclose(cosines, expected, atol=1e-6)


def test_top_terms_are_words_not_stems():
    assert Corpus(TEXTS).top_terms([1, 2], count=1)[0][0] == "query"


@pytest.mark.parametrize("texts", [[], [""], ["the"]])
def test_no_terms_is_no_error(texts):
    assert Corpus(texts).top_terms() == []
