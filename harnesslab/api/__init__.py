"""The API's frame; each app's `api` package holds its operations.

Importing this package loads neither django-ninja nor pydantic. `ApiMiddleware` switches to URLCONF, which does, only
for requests under ROOT, so commands and workers never pay for them.
"""

ROOT = "/api/v1/"
URLCONF = "harnesslab.api.urls"
