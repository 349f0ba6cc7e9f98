import json
import sys
from pathlib import Path

CASES = [f"simple_python_{number}" for number in range(40)]


def install_stand_in(folder):
    """Returns its section of the configuration file."""
    (folder / "data/possible_answer").mkdir(parents=True)
    (folder / "version").write_text("1.0")
    tool = {"name": "f", "description": "", "parameters": {"type": "dict", "properties": {}}}
    rows = [{"id": case, "question": [[{"role": "user", "content": case}]], "function": [tool]} for case in CASES]
    answers = [{"id": case, "ground_truth": [{"f": {}}]} for case in CASES]
    for place, lines in (("data", rows), ("data/possible_answer", answers)):
        (folder / place / "BFCL_v4_simple_python.json").write_text("".join(json.dumps(one) + "\n" for one in lines))
    program = folder / "python"
    program.write_text(f"#!{sys.executable} -S\n{Path(__file__).with_name('stand_in.py').read_text()}")
    program.chmod(0o700)
    return f'[harnesses.bfcl]\npython = "{program}"\n'


def number_of(request):
    return int(request.text.rpartition("_")[2])
