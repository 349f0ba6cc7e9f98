"""The upload page. Its script sends all the files as one, with a listing, so their number costs the server nothing."""

from typing import Annotated

import msgspec
from django import forms
from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from benchmarks.actions.uploads import MAX_FILES, start_upload
from benchmarks.actions.uploads.parcel import Part
from benchmarks.formats.chat.mapping import FIELDS, parse_fields
from benchmarks.formats.reading import ReadOptions
from benchmarks.models.runs import LONGEST_NAME
from harnesslab.accounts.access import UserRequest, lead_required
from harnesslab.errors import Refusal
from harnesslab.uploading import MAX_UPLOAD_BYTES, TOO_LARGE, refuse_large_body

_Listing = list[tuple[str, Annotated[int, msgspec.Meta(ge=0)]]]
_MAX_LISTING_BYTES = 16 * 2**20
_INCOMPLETE = "The upload arrived incomplete; choose the files and send them again."


class UploadForm(forms.Form):
    name = forms.CharField(
        label="Run name", max_length=LONGEST_NAME, required=False, help_text="Optional. You can change it later."
    )
    mapping = forms.CharField(
        label="Field names in chat logs",
        max_length=2_000,
        required=False,
        widget=forms.Textarea({"rows": 2, "placeholder": "messages=request.messages"}),
        help_text=f"Only if yours differ: one NAME=PATH on each line, where NAME is one of {', '.join(FIELDS)}.",
    )


@csrf_exempt  # until the role and the size are checked, since the CSRF check reads the whole body
@lead_required
def upload(request: UserRequest) -> HttpResponse:
    refuse_large_body(request)
    return _upload(request)


@csrf_protect
def _upload(request: UserRequest) -> HttpResponse:
    if request.method != "POST":
        limits = {"max_bytes": MAX_UPLOAD_BYTES, "max_files": MAX_FILES, "too_large": TOO_LARGE}
        return render(request, "benchmarks/upload.html", {"form": UploadForm(), **limits})
    form = UploadForm(request.POST)
    for name, errors in form.errors.items():
        raise Refusal(f"{form[name].label}: {errors[0]}")
    options = ReadOptions(parse_fields([line for line in form.cleaned_data["mapping"].splitlines() if line.strip()]))
    job = start_upload(request.user, _parts(request), form.cleaned_data["name"], options)
    return JsonResponse({"url": job.get_absolute_url()}, status=202)


def _parts(request: UserRequest) -> list[Part]:
    try:
        (joined,), (listed,) = request.FILES.getlist("bytes"), request.FILES.getlist("listing")
        listing = msgspec.json.decode(listed.read(_MAX_LISTING_BYTES), type=_Listing)
    except (ValueError, msgspec.DecodeError):
        raise Refusal(_INCOMPLETE) from None
    parts, start = [], 0
    for name, size in listing:
        parts.append(Part(name, joined, start, size))
        start += size
    if start != joined.size:
        raise Refusal(_INCOMPLETE)
    return parts
