"""Texts as bags of terms: the analyser, TF-IDF vectors, and the words that describe some texts."""

from chairside.text._analyser import terms
from chairside.text._corpus import Corpus, Vocabulary

__all__ = ["Corpus", "Vocabulary", "terms"]
