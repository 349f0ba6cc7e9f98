"""The job that imports an upload."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from django.urls import reverse

from benchmarks.actions.importing import ImportResult, import_files
from benchmarks.actions.uploads.parcel import Parcel
from benchmarks.formats.reading import ReadOptions, SourceFile
from benchmarks.formats.unpacking import unpacked
from harnesslab.celery import SHORT
from harnesslab.errors import Refusal
from harnesslab.jobs.actions import finish
from harnesslab.jobs.kinds import Conclusion, Kind, Live
from harnesslab.text import counted, storable

_SKIPS_SHOWN = 5
_SKIPS_KEPT = 200
_SHARE_OF_READING = 0.95


class Upload(Kind):
    name = "upload"
    queue = SHORT
    resumable = False
    when_cancelled = "Nothing was imported."

    def conclude(self, live: Live) -> Conclusion:
        parcel = Parcel(self.job.params["parcel"])
        parcel.scratch.mkdir(exist_ok=True)
        try:
            with (
                TemporaryDirectory(dir=parcel.scratch, ignore_cleanup_errors=True) as folder,
                unpacked(parcel.fetch(Path(folder), live.check), Path(folder), live.check) as files,
            ):
                return _conclusion(self._import(files, live))
        except OSError as error:
            raise Refusal(f"The worker could not read the upload ({error.strerror}); send it again.") from error

    def clean_up(self) -> None:
        Parcel(self.job.params["parcel"]).remove()

    def _import(self, files: list[SourceFile], live: Live) -> ImportResult:
        total = sum(file.path.stat().st_size for file in files) or 1

        def advance(count: int) -> None:
            live.check()
            live.fraction = min(live.fraction + count / total, _SHARE_OF_READING)

        return import_files(
            [replace(file, on_read=advance) for file in files],
            name=self.job.params["name"],
            user=self.job.created_by,
            options=ReadOptions(self.job.params["fields"]),
            before_commit=lambda result: finish(self.job, _conclusion(result)),
        )


def _conclusion(result: ImportResult) -> Conclusion:
    notes = [f"{one.run.name}: {sentence}" for one in result.runs for sentence in one.run.notices]
    skipped = [storable(sentence) for sentence in result.skipped[:_SKIPS_KEPT]]
    notes += [f"Skipped {sentence}" for sentence in skipped[:_SKIPS_SHOWN]]
    if others := result.skipped[_SKIPS_SHOWN:]:
        notes.append(f"Skipped {counted(len(others), 'more file')}.")
    runs = [{"name": one.run.name, "trajectories": one.run.size, "created": one.created} for one in result.runs]
    url = result.runs[0].run.get_absolute_url() if len(runs) == 1 else reverse("runs")
    return Conclusion(" ".join(map(str, result.runs)), url, notes, {"runs": runs, "skipped": skipped})
