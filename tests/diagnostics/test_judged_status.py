import pytest

from benchmarks.diagnostics.judged.status import read_grade, read_status

LAYOUTS = [
    "{}",
    '"{}".',
    "Thoughts: no success, no failure.\nStatus: {}",
    'Thoughts: no success, no failure.\r\n\r\nStatus: "{}"\r\n',
    "Thoughts: fine. Status: '{}'",
    "**Status:** {}",
    "**Status**: **{}**",
    "- STATUS = `{}`",
    "Status: “{}”",
    "状态如下。Status： {}",
    "Status:\n\n{}",
    "### Status\n{}",
    "Status: ✅ {}",
    "<status>{}</status>",
    "| Status | {} |",
    "Status: {} because of the file.",
    "Status: {}\nThoughts: a success in part, a failure in part.",
    "Status: {}\n\nThe order status: failed is what the tool said.",
    '{{"thoughts": "Status: success", "status": "{}"}}',
    '```json\n{{"Status": "{}", "points": [{{"status": "success"}}]}}\n```',
    'Here it is:\n{{\n  "status": "{}"\n}}',
    'Status: "success" or "failure"\nThoughts: hm.\nStatus: {}\nThat is all.',
    "Status: success\nStatus: failure\nOn reflection:\nStatus: {}",
    "Status: failure\nFinal status: {}\nThat is all.",
    "Overall status: {}\n1. Saved\nStatus: success\n2. Sent\nStatus: failure",
]
WORDS = {"success": "pass", "SUCCESSFUL": "pass", "Failure": "fail", "unsuccessful": "fail", "not successful": "fail"}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_status_is_read_however_it_is_formatted(layout):
    assert {word: (status := read_status(layout.format(word))) and status.said for word in WORDS} == WORDS


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "404",
        "The agent was successful in part.",
        'Status: "success" or "failure"',
        "Status: success/failure",
        "Status: partial success",
        "Status: Success criteria were not met",
        "Status: success (partially)",
        "Status: success? No.",
        "Status: success\nStatus: unclear",
        "Status: success\nStatus: failure\nIt is hard to say.",
        'The tool returned {"status": "success"}',
        "The payment status: failed",
        "Thoughts: the reply stops at\nStatus:",
    ],
)
def test_an_unclear_reply_is_not_guessed(reply):
    assert read_status(reply) is None


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ("Right.\n\nGRADE: C", "pass"),
        ("**Grade:** i", "fail"),
        ("GRADE: P", "fail"),
        ('It says "GRADE: C" itself.\nGRADE: I', "fail"),
        ("Grade: I think it is right", None),
        ("GRADE: Cannot tell", None),
        ("upgrade: C", None),
    ],
)
def test_grades(reply, said):
    assert ((status := read_grade(reply)) and status.said) == said
