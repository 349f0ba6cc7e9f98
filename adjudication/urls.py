from django.http import HttpResponse
from django.urls import path

urlpatterns = [path(f"{n}/".replace("home/", ""), lambda r: HttpResponse(), name=n) for n in ("home", "runs", "audits", "queues")]
