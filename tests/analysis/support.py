from benchmarks import codec, trajectory
from benchmarks.actions.verdicts import copy_official_to_entries, recount
from benchmarks.models import Entry, Run, Trajectory, Verdict

OUTCOMES = {"p": "pass", "f": "fail", "e": "error"}


def made(name, *judgements, trials=1, model="m", benchmark="chat", prompt="Do it."):
    """Each judgement is a letter for each trajectory, case by case."""
    size = len(judgements[0])
    run = Run.objects.create(name=name, benchmark=benchmark, model=model, size=size, cases=size // trials)
    packed = codec.pack(trajectory.Trajectory(benchmark, "", task=trajectory.Task(prompt)))
    same = {"case_digest": prompt.encode(), "calls": 0, "lacks": 0, "record_version": 1, "packed": packed}
    stored = Trajectory.objects.bulk_create(Trajectory(identity=f"{name} {i}".encode(), **same) for i in range(size))
    Entry.objects.bulk_create(
        Entry(run=run, trajectory=one, position=i, case=str(i // trials), trial=i % trials, tool_errors=0)
        for i, one in enumerate(stored)
    )
    for repeat, letters in enumerate(judgements, 1):
        evaluation = run.evaluations.create(evaluator="judge", kind="llm", repeat=repeat)
        Verdict.objects.bulk_create(
            Verdict(evaluation=evaluation, trajectory=one, outcome=OUTCOMES[letter], digest=0, packed=b"")
            for one, letter in zip(stored, letters, strict=True)
        )
        recount(evaluation)
        run.official = run.official or evaluation
    run.save()
    copy_official_to_entries(run)
    return run
