"""One served site for all the fault tests. Each leaves it working."""

import shutil
import tempfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tests.faults.lab", "tests.faults.people")
from tests.faults.disk import small_disk  # noqa: E402
from tests.faults.lab import CASES, Judge, Lab, record  # noqa: E402
from tests.llm_server import LLMServer  # noqa: E402
from tests.site import Site  # noqa: E402


@pytest.fixture(scope="package")
def served(migrated_home):
    with tempfile.TemporaryDirectory(prefix="harnesslab-") as folder, small_disk(Path(folder)):
        shutil.copytree(migrated_home, folder, dirs_exist_ok=True)
        with LLMServer() as server, Site(folder) as site:
            (site.home.path / "config.toml").write_text(server.toml("patient") + server.toml("hasty", timeout=1))
            site.env["HARNESSLAB_LEASE_SECONDS"] = "3"
            lab = Lab(site.serve(), server)
            lab.wait_for(lab.ask("upload", "cases", [record(case) for case in CASES]))
            yield lab


@pytest.fixture
def judge(served):
    served.server.script = script = Judge()
    yield script
    script.gate.set()
