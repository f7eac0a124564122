from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

_POLICY = (
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

_View = Callable[[HttpRequest], HttpResponse]


def confidential_pages(get_response: _View) -> _View:
    """No inline script or style, nothing from other sites, and nothing kept in shared caches."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", _POLICY)
        response.setdefault("Cache-Control", "private, no-store")
        return response

    return middleware
