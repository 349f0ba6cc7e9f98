from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from harnesslab.errors import Refusal


class RefusalMiddleware(MiddlewareMixin):
    """Shows an action's refusal as its sentence, so that views need no handler of their own."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, Refusal):
            return None
        if request.headers.get("X-Requested-With") == "fetch":
            return JsonResponse({"detail": str(exception)}, status=409)
        return render(request, "error.html", {"sentence": str(exception)}, status=409)
