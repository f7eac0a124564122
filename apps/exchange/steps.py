from apps.assignment.selectors import drafts_of
from apps.bidding.models import Bid
from apps.conferences.access import Access
from apps.conferences.navigation import Stage, Status, Step, add_tab, checklist_step
from chairside._wording import counted

add_tab(Stage.IMPORT, "Import", "exchange:upload", chairs_only=True)


@checklist_step(Stage.IMPORT)
def import_step(access: Access) -> Step:
    papers, reviewers = access.papers().count(), access.reviewers().count()
    bids = Bid.objects.filter(paper__in=access.papers()).count()
    ready = bool(papers and reviewers)
    return Step(
        title="Import",
        status=Status.DONE if ready else Status.TO_DO,
        summary=f"{counted(papers, 'paper')}, {counted(reviewers, 'reviewer')} and {counted(bids, 'bid')}.",
        action="Import more" if ready else "Upload files",
        url=access.url("exchange:upload") if access.is_chair else "",
    )


@checklist_step(Stage.EXPORT)
def export_step(access: Access) -> Step:
    draft = drafts_of(access).first()
    if draft is None:
        return Step(title="Export", status=Status.WAITING, summary="This needs an assignment.")
    return Step(
        title="Export",
        status=Status.TO_DO,
        summary=f"Download {draft.name} for your conference system.",
        action="Export",
        url=access.url("exchange:export", draft.pk),
    )
