"""How affinities are computed, in the form that jobs and signals store."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

from django.conf import settings

from apps.conferences.models import Conference
from chairside.affinity import DEFAULT_MODEL, Encoder, Method

METHOD_NAMES = {
    Method.HYBRID: "meaning and shared terms (hybrid)",
    Method.TFIDF: "shared terms (TF-IDF)",
    Method.EMBEDDING: "meaning alone (embeddings)",
    Method.SUPERDOC: "shared terms, each profile as one document (superdoc)",
    Method.LM: "language models (lm)",
}


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """An empty `model` is the server's default."""

    method: str = Method.HYBRID.value
    model: str = ""
    clustered: bool = False
    full_text: bool = True

    @property
    def needs_model(self) -> bool:
        return Method(self.method).needs_model

    @property
    def label(self) -> str:
        return METHOD_NAMES[Method(self.method)]

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    def encoder(self, conference: Conference) -> Encoder | None:
        if not self.needs_model:
            return None
        folder = settings.DATA_DIR / "models" / self.model
        model = str(folder) if self.model and folder.is_dir() else self.model or settings.EMBEDDING_MODEL
        return Encoder(model or DEFAULT_MODEL, cache=conference.folder / "embeddings")
