"""Every route of the application, for tests that walk them all."""

from django.urls import URLResolver, get_resolver, reverse


def routes(resolver=None, prefix=""):
    """Each route's name and the names of its parameters."""
    for entry in (resolver or get_resolver()).url_patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry, f"{entry.namespace}:" if entry.namespace else prefix)
        else:
            yield prefix + entry.name, list(entry.pattern.converters)


def address(name, parameters, /, **values):
    return reverse(name, kwargs={parameter: values.get(parameter, 1) for parameter in parameters})
