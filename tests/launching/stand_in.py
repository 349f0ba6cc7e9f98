"""Stands in for the Python of a BFCL install: the same command line and files, with a model that must say "right"."""

import json
import os
import sys
from pathlib import Path
from urllib.request import Request, urlopen

HERE = Path(sys.argv[0]).parent


def answer(case):
    body = json.dumps({"model": "launched", "messages": [{"role": "user", "content": case}]}).encode()
    headers = {"Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}"}
    try:
        with urlopen(Request(f"{os.environ['OPENAI_BASE_URL']}/chat/completions", body, headers)) as reply:
            return {"id": case, "result": json.load(reply)["choices"][0]["message"]["content"], "latency": 1}
    except (OSError, ValueError) as error:
        return {"id": case, "result": f"Error during inference: {error}", "traceback": "Traceback"}


def write(kind, lines):
    path = Path(kind, "launched/non_live", f"BFCL_v4_simple_python_{kind}.json")
    path.parent.mkdir(parents=True)
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))


def main():
    if "describe" in sys.argv:
        print(json.dumps({"folder": str(HERE), "version": (HERE / "version").read_text(), "patches": []}))
    elif "-c" in sys.argv:
        print(HERE)
    if "run" in sys.argv:
        cases = json.loads(Path("test_case_ids_to_generate.json").read_text())["simple_python"]
        print("generating", *cases, dict(os.environ), flush=True)
        lines = [answer(case) for case in cases]
        if any(line["result"] == "write nothing" for line in lines):
            return
        write("result", lines)
    if "run" in sys.argv or "score" in sys.argv:
        lines = [json.loads(line) for line in next(Path("result").rglob("*.json")).read_text().splitlines()]
        failure = {"valid": False, "error": ["Wrong."], "error_type": "ast_decoder:decoder_failed"}
        failed = [{"id": one["id"], **failure} for one in lines if one["result"] != "right"]
        passed = len(lines) - len(failed)
        write("score", [{"accuracy": passed / len(lines), "correct_count": passed, "total_count": len(lines)}, *failed])


if __name__ == "__main__":
    main()
