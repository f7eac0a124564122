from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from apps.assignment.selectors import draft_or_404, drafts_of
from apps.conferences.access import Access
from apps.conferences.listing import whole_numbers
from apps.exchange.partials import MAX_BYTES, parse_partial, receive_partial, write_partial
from chairside import InputError


def download(request: HttpRequest, access: Access, draft_id: int) -> HttpResponse:
    draft, track = draft_or_404(access, draft_id), request.GET.get("track", "").replace("\0", "")
    name = f"partial-{slugify(f'{draft.name} {track}')}.json"
    return HttpResponse(
        write_partial(access, draft, track=track),
        "application/json",
        headers={"Content-Disposition": content_disposition_header(as_attachment=True, filename=name)},
    )


def upload(request: HttpRequest, access: Access) -> HttpResponse:
    targets = drafts_of(access).filter(published_at=None)
    if isinstance(file := request.FILES.get("file"), UploadedFile):
        target = targets.filter(pk__in=whole_numbers(request.POST.getlist("into"))).first()
        try:
            document = parse_partial(file.read(MAX_BYTES + 1))
            if "whole" in request.POST:
                document["papers"] = [{**entry, "base": {}} for entry in document["papers"]]
            received = receive_partial(access, document, with_base=target is not None)
        except InputError as error:
            messages.error(request, f"{file.name}: {error}")
        else:
            for remark in received.remarks:
                messages.warning(request, remark)
            return redirect(
                access.url("assignment:merge", target.pk, received.draft.pk) if target else received.draft
            )
    return render(request, "exchange/partial.html", {"targets": targets})
