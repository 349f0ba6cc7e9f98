from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.utils.deprecation import MiddlewareMixin

from harnesslab.api import ROOT, URLCONF

_SENTENCES = {
    400: "The request could not be read.",
    404: f"There is no such address; {ROOT}docs lists them.",
    405: "This address does not take that method.",
    500: "Something went wrong on the server; its log says what.",
}


class ApiMiddleware(MiddlewareMixin):
    """Routes the API's requests, and turns the error pages that Django itself sends them into JSON."""

    def process_request(self, request: HttpRequest) -> None:
        if request.path_info.startswith(ROOT):
            request.urlconf = URLCONF

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        sentence = _SENTENCES.get(response.status_code)
        if not (sentence and request.path_info.startswith(ROOT)) or "json" in response["Content-Type"]:
            return response
        headers = {"Allow": ", ".join(sorted(response["Allow"].split(", ")))} if "Allow" in response else {}
        return JsonResponse({"detail": sentence}, status=response.status_code, headers=headers)
