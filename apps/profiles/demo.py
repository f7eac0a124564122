from apps.conferences.access import Access
from apps.profiles.affinity.demo import add_affinities
from apps.profiles.citations.demo import add_citations
from apps.profiles.profile_demo import add_profile_findings


def add_demo_part(access: Access) -> None:
    add_profile_findings(access)
    add_citations(access)  # before the affinities, which read the PDFs and full texts that this adds
    add_affinities(access)
