import subprocess
import sys
import sysconfig
import venv

from tests.corpus import corpus
from tests.local.support import assert_first_visit_works
from tests.site import ROOT, Site


def install_wheel(scratch):
    """Into a new environment that borrows this one's libraries, but not its link to the checkout."""
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", scratch], cwd=ROOT, check=True)
    venv.create(scratch / "venv", symlinks=True)
    install = ["pip", "install", "--no-deps", "--no-cache", "--python", scratch / "venv/bin/python"]
    subprocess.run([sys.executable, "-m", "uv", *install, *scratch.glob("*.whl")], check=True)
    (packages,) = scratch.glob("venv/lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return scratch / "venv/bin/harnesslab"


def test_the_wheel_serves_imports_and_reports_without_the_checkout(scratch):
    with Site(scratch / "home", [install_wheel(scratch)], cwd=scratch) as site:
        site.serve()
        assert site.python("from django.conf import settings; print(settings.ASSETS)").startswith(str(scratch))
        assert_first_visit_works(site)
        (run,) = site.json("import", corpus("livemcpbench/sonnet-4"))["runs"]
        report = site.json("report", run["name"])
    (official,) = [evaluator for evaluator in report["evaluators"] if evaluator["official"]]
    assert (report["trajectories"], official["passed"], official["vs_human"]["false_positives"]) == (95, 75, 13)
