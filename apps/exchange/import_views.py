from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from apps.conferences.access import Access, Refused
from apps.exchange import uploads
from apps.exchange.mapping_form import MappingForm
from apps.exchange.models import Import, Mapping
from apps.exchange.tasks import start_import, start_preview
from apps.jobs.views import redirect_to_job
from chairside.formats._mapping import Sample

_RECENT_IMPORTS = 10


def _limits() -> dict[str, int]:
    return {"most_bytes": uploads.MAX_UPLOAD_BYTES, "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES}


def upload(request: HttpRequest, access: Access) -> HttpResponse:
    if request.method == "POST":
        try:
            if not (files := request.FILES.getlist("files")):
                raise Refused("Choose at least one file.")
            return redirect_to_job(access, start_preview(access, uploads.new_import(access, files)))
        except Refused as refusal:
            messages.error(request, str(refusal))
    context = {
        "imports": uploads.own_imports(access)[:_RECENT_IMPORTS],
        "mappings": Mapping.objects.order_by("pk"),
    }
    return render(request, "exchange/upload.html", context | _limits())


def preview(request: HttpRequest, access: Access, import_id: int) -> HttpResponse:
    record = get_object_or_404(uploads.own_imports(access), pk=import_id)
    if record.job and record.job.is_active:
        return redirect_to_job(access, record.job)
    if request.method == "POST":
        try:
            return _act(request, access, record)
        except Refused as refusal:
            messages.error(request, str(refusal))
            return redirect(record)
    shown = record.preview or {}
    for file in shown.get("files", ()):
        file.update(can_map=file["name"] in shown["samples"], left_out=file["name"] in record.left_out)
    return render(request, "exchange/preview.html", {"record": record, "preview": shown} | _limits())


def _act(request: HttpRequest, access: Access, record: Import) -> HttpResponse:
    uploads.require_idle(record)
    given = request.POST
    if "discard" in given:
        uploads.discard(record)
        return redirect(access.url("exchange:upload"))
    if "apply" in given:
        if not record.preview or record.preview["faults"]:
            raise Refused("Mend the problems first.")
        options = {name: name in given for name in ("withdraw_unlisted", "drop_bids")}
        return redirect_to_job(access, start_import(access, record, **options))
    names = [file["name"] for file in (record.preview or {}).get("files", ())]
    if (name := given.get("toggle")) in names:
        record.left_out = sorted(set(record.left_out) ^ {name})
    if "skip_unknown" in given:
        record.skip_unknown = given["skip_unknown"] == "yes"
    uploads.add_files(record, request.FILES.getlist("files"))
    return redirect_to_job(access, start_preview(access, record))


def map_table(request: HttpRequest, access: Access, import_id: int) -> HttpResponse:
    record = get_object_or_404(uploads.own_imports(access), pk=import_id, applied_at=None)
    name = request.GET.get("table", "")
    if not record.preview:
        return redirect(record)
    if name not in record.preview["samples"]:
        raise Http404
    sample = Sample(**record.preview["samples"][name])
    form = MappingForm(sample, request.POST.dict(), request.POST if "save" in request.POST else None)
    if form.is_valid() and not (record.job and record.job.is_active):
        form.save(access.conference, name)
        return redirect_to_job(access, start_preview(access, record))
    return render(
        request, "exchange/mapping.html", {"record": record, "name": name, "sample": sample, "form": form}
    )


@require_POST
def forget_mapping(request: HttpRequest, access: Access, mapping_id: int) -> HttpResponse:
    Mapping.objects.filter(pk=mapping_id).delete()
    Import.objects.filter(applied_at=None).update(preview=None)
    return redirect(access.url("exchange:upload"))
