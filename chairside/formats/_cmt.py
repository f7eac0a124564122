"""Microsoft CMT."""

from collections.abc import Sequence
from itertools import groupby
from xml.etree import ElementTree

from chairside._conference import AssignedPair, Conference
from chairside._errors import InputError
from chairside._wording import named


def write_assignment(conference: Conference, pairs: Sequence[AssignedPair]) -> bytes:
    """The XML that CMT3 takes under Actions > Import Assignments."""
    papers, reviewers = conference.papers, conference.reviewers
    unnumbered = sorted({papers[pair.paper].id for pair in pairs if not papers[pair.paper].id.isdecimal()})
    unaddressed = sorted(
        {reviewers[pair.reviewer].id for pair in pairs if not reviewers[pair.reviewer].emails}
    )
    faults = []
    if unnumbered:
        faults.append(
            f"CMT needs its own submission numbers, which are missing for {named('paper', unnumbered)}."
        )
    if unaddressed:
        faults.append(f"CMT needs email addresses, which are missing for {named('reviewer', unaddressed)}.")
    if faults:
        raise InputError(*faults)

    root = ElementTree.Element("assignments")
    for paper, panel in groupby(pairs, key=lambda pair: pair.paper):
        submission = ElementTree.SubElement(root, "submission", submissionId=papers[paper].id)
        for pair in panel:
            ElementTree.SubElement(submission, "user", email=reviewers[pair.reviewer].emails[0])
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="utf-8") + b"\n"
