import pytest
from msgspec.structs import replace

from benchmarks.diagnostics.examiners import examine
from benchmarks.evaluators.replay import replayer_for
from benchmarks.formats import find_files, recognise
from benchmarks.trajectory import Verdict
from tests.corpus import corpus

FOLDERS = [
    ["tau2/retail-toolorchestra-114"],
    ["bfcl/v4-glyphh-ada-no-logs", "bfcl/dataset-bfcl-eval-2026.3.23"],
]


@pytest.mark.parametrize("folders", FOLDERS)
def test_what_annotators_see_does_not_depend_on_the_verdict(folders):
    """With replay too, where HARNESSLAB_CONFIG names the harnesses."""
    readings = recognise(find_files([corpus(folder) for folder in folders])).readings
    attempts = [attempt for reading in readings for attempt in reading.attempts][::9]
    assert len(attempts) > 10
    with replayer_for(attempts[0].trajectory.benchmark) as replay:
        for attempt in attempts:
            official = attempt.verdicts[0]
            flipped = replace(official, outcome="fail" if official.outcome == "pass" else "pass")
            others = [[flipped], [Verdict(official.evaluator, "error")], []]
            seen = examine(attempt.trajectory, attempt.verdicts, replay)[0]
            assert [examine(attempt.trajectory, verdicts, replay)[0] for verdicts in others] == [seen] * 3
