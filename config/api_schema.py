from drf_spectacular.openapi import AutoSchema


class Schema(AutoSchema):
    """Names each operation after its view, and groups the operations by app."""

    def get_operation_id(self) -> str:
        return f"{self.get_tags()[0]}_{type(self.view).__name__}_{self.method}".lower()

    def get_tags(self) -> list[str]:
        return [type(self.view).__module__.split(".")[1]]

    def get_description(self) -> str:  # type: ignore[override]
        # Not inherited: a base class's docstring is written for its subclasses' authors.
        return getattr(self.view, self.method.lower()).__doc__ or type(self.view).__doc__ or ""
