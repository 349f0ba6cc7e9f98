"""Keeps a model's splits in a folder, so that a golden item is split once for each model and wording."""

from pathlib import Path
from uuid import uuid4

import msgspec

from benchmarks import codec
from benchmarks.cargo.asking import ReplyTo
from benchmarks.cargo.batch_files import request_id
from benchmarks.cargo.golden import Golden, Point
from benchmarks.cargo.splitting import model_split, split_request
from harnesslab.llm.messages import NoAnswer


def fill_split(golden: Golden, model: str, reply_to: ReplyTo, folder: Path) -> NoAnswer | None:
    """Sets `golden.points`, or returns why it could not."""
    path = folder / f"{request_id(split_request(golden, model))}.json"
    try:
        golden.points = msgspec.json.decode(path.read_bytes(), type=list[Point])
    except (FileNotFoundError, msgspec.DecodeError):
        try:
            golden.points = model_split(golden, model, reply_to)
        except NoAnswer as fault:
            return fault
        folder.mkdir(parents=True, exist_ok=True)
        draft = folder / uuid4().hex
        draft.write_bytes(codec.encode(golden.points))
        draft.replace(path)
    return None
