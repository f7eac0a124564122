from enum import StrEnum


class Method(StrEnum):
    HYBRID = "hybrid"
    TFIDF = "tfidf"
    SUPERDOC = "superdoc"
    LM = "lm"
    EMBEDDING = "embedding"

    @property
    def needs_model(self) -> bool:
        return self in (Method.HYBRID, Method.EMBEDDING)
