"""People's ids in the services, from the forms in which they are typed and exported."""

import re
from urllib.parse import unquote

from chairside.sources._services import Service

_PATTERNS = {
    Service.DBLP: r"(?:(?:.*/)?pid/|homepages/)?((?:\d{2,3}|[a-z])/[\w-]+)(?:\.(?:html|xml|bib|rss))?",
    Service.ORCID: r"(?:.*orcid\.org/|orcid:? ?)?((?:\d{4}[- ]?){3}\d{3}[\dX])",
    Service.OPENALEX: r"(?:.*openalex\.org/(?:authors/)?)?(A\d{4,12})",
    Service.SEMANTIC_SCHOLAR: r"(?:.*semanticscholar\.org/author/(?:[^/]+/)?)?(\d{1,15})(?:\.0)?",
}
_PAGES = {
    Service.DBLP: "https://dblp.org/pid/{}.html",
    Service.ORCID: "https://orcid.org/{}",
    Service.OPENALEX: "https://openalex.org/{}",
    Service.SEMANTIC_SCHOLAR: "https://www.semanticscholar.org/author/{}",
}
_HOSTS = {
    Service.DBLP: r"dblp\d?\.(org|uni-trier\.de|dagstuhl\.de)",
    Service.ORCID: r"orcid\.org",
    Service.OPENALEX: r"openalex\.org",
    Service.SEMANTIC_SCHOLAR: r"semanticscholar\.org",
}

LISTING_SERVICES = tuple(_PATTERNS)
"""The services that know people, the most trusted first."""


def person_id(service: Service, text: str) -> str:
    """The bare id in an id or a profile's address, or "" if there is none."""
    bare = re.split(r"[?#]", unquote(text).strip())[0].rstrip("/")
    match = re.fullmatch(_PATTERNS[service], bare, re.I | re.A)
    if not match:
        return ""
    if service is Service.ORCID:
        return "-".join(re.findall(r"\w{4}", match[1].upper()))
    return match[1].upper() if service is Service.OPENALEX else match[1]


def person_at(address: str) -> tuple[Service, str] | None:
    """The person whose profile in one of the services lies at this address."""
    for service, host in _HOSTS.items():
        if re.match(rf"(https?://)?(www\.)?{host}/", address.strip(), re.I) and (
            found := person_id(service, address)
        ):
            return service, found
    return None


def person_page(service: Service, identifier: str) -> str:
    """Where a human can look at this person."""
    return _PAGES[service].format(identifier)


def dblp_name(text: str) -> str:
    """The name in an id of DBLP's older kinds: "Yang Liu 0003", or an address ending in Liu_0003:Yang."""
    if old := re.search(r"([^/:]+?)(?:_(\d{4}))?:([^/:.]+)(?:\.html|\.xml)?/?$", unquote(text.strip())):
        return " ".join(filter(None, [old[3], old[1], old[2]])).replace("_", " ").replace("=", "-")
    return "" if "/" in text else text.strip()
