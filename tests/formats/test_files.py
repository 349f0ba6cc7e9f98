"""Finding, recognising and streaming files, sound and damaged."""

import copy
import json
import re
from dataclasses import replace
from pathlib import Path

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks.formats import find_files, json_stream, recognise
from benchmarks.formats.reading import BadFile
from benchmarks.trajectory import Trajectory, Verdict
from harnesslab.errors import Refusal
from tests.formats.samples import (
    attempts_of,
    everything,
    live_judged,
    live_messages,
    live_record,
    original_record,
    read,
    save,
    tau_results,
)

RUNS = {
    "trajectories": [live_record(task_success="success"), live_record(task_id="b", Question="保存 😀")],
    "judged": [live_judged(), live_judged(task_id="b")],
    "tau2": tau_results(),
    "original": [original_record(), original_record(trial=2)],
}
every_run = pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
quick = settings(
    derandomize=True,
    max_examples=150,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
MISSING = object()


def places(value, path=()):
    members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, member in members:
        yield (*path, key)
        yield from places(member, (*path, key))


@st.composite
def damaged(draw, run):
    """The run with one value missing or of another type."""
    copied = holder = copy.deepcopy(run)
    *parents, key = draw(st.sampled_from(list(places(run))))
    for parent in parents:
        holder = holder[parent]
    odd = [MISSING, None, True, -1, 10**400, float("nan"), "", "x\0\ud800", [], [[]], [None], {}, {"a": {}}]
    holder[key] = draw(st.sampled_from(odd))
    if holder[key] is MISSING:
        del holder[key]
    return copied


@every_run
@quick
@given(data=st.data())
def test_wrong_types_and_missing_keys_give_typed_records_or_a_refusal(tmp_path, run, data):
    try:
        attempts = attempts_of(tmp_path / "run.json", data.draw(damaged(run)))
    except BadFile as refusal:
        assert "run.json: " in str(refusal)
        return
    assert attempts
    for attempt in attempts:
        record = json.loads(everything(attempt.trajectory, attempt.verdicts))
        assert msgspec.convert(record, tuple[Trajectory, list[Verdict]])[0].case


@every_run
@quick
@given(data=st.data())
def test_a_cut_file_is_always_refused(tmp_path, run, data):
    whole = json.dumps(run, ensure_ascii=False).encode()
    with pytest.raises(BadFile):
        attempts_of(tmp_path / "run.json", whole[: data.draw(st.integers(0, len(whole) - 1))])


@every_run
@pytest.mark.parametrize(("chunk", "encoding"), [(1, "utf-8"), (7, "utf-8-sig"), (33, "utf-16"), (500, "utf-8")])
def test_buffer_edges_and_encodings_change_nothing(tmp_path, monkeypatch, run, chunk, encoding):
    expected = attempts_of(tmp_path / "run.json", run)
    monkeypatch.setattr(json_stream, "CHUNK_BYTES", chunk)
    saved = json.dumps(run, indent=1, ensure_ascii=False).replace("\n", "\r\n").encode(encoding)
    assert attempts_of(tmp_path / "run.json", saved) == expected


@every_run
def test_a_stored_original_reads_the_same_and_reports_each_byte_once(tmp_path, run):
    expected = attempts_of(tmp_path / "run.json", run)
    (file,), counts = find_files([tmp_path]), []
    stored = replace(file, path=file.path.rename(tmp_path / "0a1b"), on_read=counts.append)
    assert list(recognise([stored]).readings[0].attempts) == expected
    assert sum(counts) == stored.path.stat().st_size


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        (b', {"task_id": "b', "is cut off in record 2"),
        (b', {"task_id": oops, "Question": "and a good deal more"}]', "is damaged in record 2"),
        (b', {"task_id": "b", "messages": 3}]', r"wrong shape in record 2 .*\$.messages"),
        (b", " + b"[" * 201 + b"1" + b"]" * 202, "nested more than 200 levels deep in record 2"),
        (b", " + b"[" * 100_000, "nested more than 200 levels deep in record 2"),
        (b", " + b"1" * 5000 + b"]", "number too long"),
        (b', "\xff"]', "not valid UTF-8 at byte"),
        (b",\n]", "is damaged in what follows record 1 .a comma with nothing after it"),
        (b"][]", "more text after"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_refused_even_inside_a_folder(tmp_path, ending, cause):
    save(tmp_path / "good.json", [live_record()])
    save(tmp_path / "bad.json", json.dumps([live_record()]).encode()[:-1] + ending)
    with pytest.raises(BadFile, match=f"bad.json: .*{cause}"):
        read(tmp_path)


def test_a_record_over_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(json_stream, "MAX_RECORD_CHARACTERS", 2_000_000)
    assert attempts_of(tmp_path / "run.json", [live_record(messages=live_messages(result="x" * 1_900_000))])
    with pytest.raises(BadFile, match="over the limit of 2,000,000 characters in record 1"):
        attempts_of(tmp_path / "run.json", [live_record(messages=live_messages(result="x" * 4_000_000))])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "is empty"),
        (b"[]", "is an empty list"),
        (b"judge,agreement\n", "not in a known format"),
        (b'{"a": [1', "cut off or damaged"),
        ([{"task_id": "a", "Question": "Save it."}], "tasks but no trajectories"),
        (tau_results()["tasks"], "tasks but no trajectories"),
        (tau_results(simulations=[]), "holds no simulations"),
    ],
)
def test_a_file_without_a_run_is_refused_if_named_and_skipped_in_a_folder(tmp_path, content, cause):
    other = save(tmp_path / "other.json", content)
    with pytest.raises(Refusal, match=f"nothing to import: .*other.json: .*{cause}"):
        read(tmp_path)
    run = save(tmp_path / "run.json", [live_record()])
    with pytest.raises(BadFile, match=f"other.json: .*{cause}"):
        read(run, other)
    found = recognise(find_files([tmp_path]))
    assert len(found.readings) == len(found.skipped) == 1
    assert cause in found.skipped[0]


def test_finding_files(tmp_path):
    for name in ("x.json", "1/2/3/4/5/6/y.json", ".git/z.json", ".env", "node_modules/z.json"):
        save(tmp_path / "runs" / name, b"")
    near, far = find_files([tmp_path / "runs/x.json", tmp_path / "runs"])
    assert (near.name, near.named) == ("/".join(near.path.parts[1:][-6:]), True)
    assert (far.name, far.named) == ("runs/1/2/3/4/5/6/y.json", False)
    with pytest.raises(Refusal, match="missing: no such file"):
        find_files([tmp_path / "missing"])


def test_the_manual_s_examples_are_read(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/formats.md").read_text(encoding="utf-8")
    examples = re.findall(r"```json\n(.*?)```", manual, re.DOTALL)[:3]
    attempts = [attempts_of(tmp_path / "run.json", example.encode())[0] for example in examples]
    read_as = [(attempt.trajectory.benchmark, attempt.verdicts[0].outcome) for attempt in attempts]
    assert read_as == [("livemcpbench", "fail"), ("tau2", "pass"), ("tau-bench", "pass")]
