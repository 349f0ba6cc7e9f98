"""Every example in docs/api.md, in order, against a served site with its workers."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from tests.formats.samples import save, tau_results
from tests.site import ROOT, eventually

EXAMPLES = re.findall(r"```(sh|python)\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)
MAKE_LEAD = "from harnesslab.accounts.models import User; User.objects.create_user('lead', role='lead')"
MAKE_AUDIT = """
from adjudication.actions.audits import create_audit
from benchmarks.models import Run
from harnesslab.accounts.models import User
create_audit(User.objects.get(), name="", runs=[Run.objects.get()], annotators=[User.objects.get()])"""


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_examples_work(site, scratch):
    site.serve()
    site.python(MAKE_LEAD)
    token = site.json("token", "create", "lead")["token"]
    env = site.env | {"SITE": site.url, "TOKEN": token, "no_proxy": "127.0.0.1"}
    save(scratch / "results.json", tau_results())
    function = EXAMPLES[0][1].splitlines()[0]

    def get(path):
        return json.loads(site.get(f"/api/v1/{path}", Authorization=f"Bearer {token}").text)["items"]

    printed = ""
    for language, code in EXAMPLES:
        command = ["bash", "-ec", f"{function}\n{code}"] if language == "sh" else [sys.executable, "-c", code]
        done = subprocess.run(command, env=env, cwd=scratch, capture_output=True, text=True)
        assert done.returncode == 0, (code, done.stdout, done.stderr)
        printed += done.stdout
        eventually(lambda: not any(job["active"] for job in get("jobs")))
        if get("runs") and not get("audits"):
            site.python(MAKE_AUDIT)
    assert {job["state"] for job in get("jobs")} == {"done"}
    assert [run["name"] for run in get("runs")] == ["nightly", "retail"]
    assert [label["note"] for label in get("audits/1/labels")] == ["Nothing was done."]
    assert '["W2378156", true]' in printed
    assert printed.endswith("refund pass\ncancel fail\n")
