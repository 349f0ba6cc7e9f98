"""A made-up MCP-Atlas scored file of about `megabytes`, whose tool results are JSON as most real ones are."""

import json
import random
from pathlib import Path

from tests.formats.atlas_samples import history, score, scored, table, task


def _conversation(chance):
    messages = []
    for _ in range(5):
        found = [{"id": chance.getrandbits(40), "title": f"A place called {chance.random()}" * 3} for _ in range(30)]
        messages += history(json.dumps(found, indent=2))[:2]
    return [*messages, {"role": "assistant", "content": "Oslo."}]


def write(folder: Path, megabytes: float) -> Path:
    chance = random.Random(0)
    path = folder / "scored_made-up.csv"
    with path.open("wb") as file:
        while (size := file.tell()) < megabytes * 1e6:
            row = scored(raw_conversation_history=_conversation(chance), **score(1, chance.choice([0, 1])))
            saved = table(row | task(f"{size:024x}", TRAJECTORY=_conversation(chance)))
            file.write(saved.partition(b"\n")[2] if size else saved)
    return path
