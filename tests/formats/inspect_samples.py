"""Small Inspect logs, in each container."""

import io
import json
import struct
import zipfile
import zlib

import zstandard

KEY = "plain-looking-password"


def sample(id=1, **changes):
    call = {"id": "c1", "function": "bash", "arguments": {"cmd": "attachment://a1"}}
    thought = {"type": "reasoning", "reasoning": "CIPHER", "redacted": True, "summary": "Look first."}
    tool = {"name": "bash", "description": "attachment://a2", "parameters": {"type": "object"}}
    return {
        "id": id,
        "epoch": 1,
        "input": "Count the files.",
        "target": "two",
        "messages": [
            {"role": "user", "content": "Count the files."},
            {"role": "assistant", "content": [thought], "tool_calls": [call], "model": "model-x"},
            {"role": "tool", "content": "", "tool_call_id": "c1", "error": {"type": "timeout", "message": "Too slow."}},
            {"role": "assistant", "content": [{"type": "text", "text": "attachment://a3"}], "model": "model-x"},
        ],
        "output": {"model": "model-x", "completion": "Three."},
        "scores": {"match": {"value": "I", "explanation": "Not two."}, "graded": {"value": 1}},
        "metadata": {"category": "files"},
        "events": [
            {"event": "model", "tools": [tool]},
            {"event": "span_begin", "type": "scorer", "name": "match"},
            {"event": "span_begin", "type": "scorer", "name": "graded"},
            {"event": "model", "tools": [{"name": "give_grade"}]},
        ],
        "attachments": {"a1": "ls", "a2": "Runs a command.", "a3": "Three."},
    } | changes


def log(*samples, status="success", **spec):
    settings = {"model_args": {"api_key": KEY, "extra": KEY}, "model_generate_config": {"temperature": 0.5}}
    named = {"task": "pack/files", "task_id": "T1", "created": "2026-01-05", "model": "acme/model-x"}
    return {"version": 2, "status": status, "eval": named | settings | spec, "samples": list(samples or [sample()])}


def members(content, finished=True):
    yield "_journal/start.json", {"version": 2, "eval": content["eval"]}
    for one in content["samples"]:
        yield f"samples/{one['id']}_epoch_{one['epoch']}.json", one
    if finished:
        yield "header.json", {key: value for key, value in content.items() if key != "samples"}


def deflated(content, finished=True):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, value in members(content, finished):
            archive.writestr(name, json.dumps(value))
    return packed.getvalue()


def zstd_packed(content):
    """Written by hand, since zipfile has no zstd before Python 3.14."""
    body, directory = bytearray(), []
    for name, value in members(content):
        data = json.dumps(value).encode()
        frame = zstandard.compress(data)
        facts = struct.pack("<5H3L2H", 63, 0, 93, 0, 33, zlib.crc32(data), len(frame), len(data), len(name), 0)
        directory.append(b"PK\1\2\x3f\0" + facts + struct.pack("<3H2L", 0, 0, 0, 0, len(body)) + name.encode())
        body += b"PK\3\4" + facts + name.encode() + frame
    listing = b"".join(directory)
    end = struct.pack("<4H2LH", 0, 0, len(directory), len(directory), len(listing), len(body), 0)
    return bytes(body) + listing + b"PK\5\6" + end
