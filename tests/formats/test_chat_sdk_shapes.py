"""The less common members of the message types in OpenAI's SDK."""

import pytest

from benchmarks.formats.chat.dialects import chat_steps, chat_tools


def test_a_custom_tool():
    call = {"id": "a", "type": "custom", "custom": {"name": "sql", "input": "SELECT 1"}}
    messages = [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "tool_call_id": "a", "content": "1"}]
    (step,) = chat_steps(None, messages)
    assert (step.name, step.arguments, step.result) == ("sql", "SELECT 1", "1")
    assert chat_tools([{"type": "custom", "custom": {"name": "sql"}}])[0].name == "sql"


@pytest.mark.parametrize(("audio", "text"), [({"id": "a"}, "[audio]"), ({"data": "AA", "transcript": "Hi."}, "Hi.")])
def test_a_spoken_answer(audio, text):
    assert chat_steps(None, [{"role": "assistant", "audio": audio}])[0].text == text


@pytest.mark.parametrize(
    ("call", "given", "answer", "returned"),
    [
        ("apply_patch_call", "operation", "apply_patch_call_output", "output"),
        ("computer_call", "actions", "computer_call_output", "output"),
        ("tool_search_call", "arguments", "tool_search_output", "tools"),
        ("program", "code", "program_output", "result"),
    ],
)
def test_built_in_calls_keep_their_input_and_outcome(call, given, answer, returned):
    outcome = {"type": answer, "call_id": "a", returned: "out", "status": "failed"}
    (step,) = chat_steps(None, [{"type": call, "call_id": "a", given: "in"}, outcome])
    assert (step.arguments, step.result, step.failed) == ("in", "out", True)


def test_items_that_are_neither_speech_nor_calls_are_notes():
    items = [
        {"type": "compaction", "encrypted_content": "opaque"},
        {"type": "item_reference", "id": "a"},
        {"type": "additional_tools", "role": "developer", "tools": []},
    ]
    steps = chat_steps(None, items)
    assert [step.kind for step in steps] == ["system"] * 3
    assert "opaque" not in steps[0].text
