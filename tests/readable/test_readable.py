import json
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.readable import Attachment, Data, Text, readable
from tests.corpus import corpus

quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)
words = st.text(alphabet="ab '\"\\\n\x00é中😀:,]}", max_size=8)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=8,
)


def mcp(*texts, error=False):
    blocks = ", ".join(f"TextContent(type='text', text={text!r}, annotations=None)" for text in texts)
    return f"meta=None content=[{blocks}] isError={error}"


def only_data(text):
    (block,) = readable(text).blocks
    assert isinstance(block, Data)
    return block


@pytest.mark.parametrize("text", ["Timed out.", "[INFO] started", "[INFO", "{name} is here", "[1] a note", "12", "a=b"])
def test_prose_stays_as_it_is(text):
    result = readable(text)
    assert (result.blocks, result.cut_off, result.is_error) == ([Text(text)], False, False)


@pytest.mark.parametrize("quote", "'\"")
def test_numbers_and_repeated_keys_show_as_written(quote):
    text = "{'a': 1e2, 'a': 1.50, 'id': 123456789012345678901234567890, 's': '7'}".replace("'", quote)
    assert (
        only_data(text).text == '{\n  "a": 1e2,\n  "a": 1.50,\n  "id": 123456789012345678901234567890,\n  "s": "7"\n}'
    )


def test_json_inside_strings_is_decoded():
    assert only_data(json.dumps({"body": '{"ok": true}', "note": '{"open'})).value == {
        "body": {"ok": True},
        "note": '{"open',
    }


def test_python_objects_show_as_written():
    block = only_data("{1: datetime.date(2024, 5, 1), 'c': <Colour.RED: 1>, 't': ('x',), 'p': Point(x=None)}")
    assert block.value == {"1": "datetime.date(2024, 5, 1)", "c": "<Colour.RED: 1>", "t": ["x"], "p": {"x": None}}


def test_a_reply_inside_a_reply_gives_its_blocks_and_its_error():
    inner = json.dumps({"content": [{"type": "text", "text": "no 'such' file\n中"}], "isError": True})
    result = readable(mcp(inner, '{"a": null}'))
    assert result.blocks == [Text("no 'such' file\n中"), Data({"a": None})]
    assert result.is_error


def test_an_object_with_other_fields_is_not_unwrapped():
    assert only_data('{"content": [{"type": "text", "text": "hi"}], "author": "x"}').value["author"] == "x"


def test_files_are_described_without_their_bytes():
    blob = "QUJD" * 100
    result = readable(
        f"meta=None content=[ImageContent(type='image', data='{blob}', mimeType='image/png', annotations=None), "
        f"EmbeddedResource(type='resource', resource=BlobResourceContents(uri=AnyUrl('file:///a'), blob='{blob}')), "
        f"TextContent(type='text', text='see data:image/gif;base64,{blob}')] isError=False"
    )
    assert result.blocks == [
        Attachment("image, image/png, 300 bytes"),
        Attachment("resource, AnyUrl('file:///a'), 300 bytes"),
        Text("see <image/gif, 300 bytes>"),
    ]


def test_cut_off_json_is_laid_out_as_far_as_it_goes():
    text = mcp('{"rows": [{"n": 1.0}, {"name": "Alexandra"}]}')
    result = readable(text[: text.index("andra")])
    assert result.cut_off
    assert result.blocks == [Data({"rows": [{"n": "1.0"}, {"name": "Alex…"}]})]


@quick
@given(values, st.sampled_from([json.dumps, repr]), st.booleans())
def test_values_survive(value, write, wrapped):
    text = write({"v": value})
    assert json.loads(only_data(mcp(text) if wrapped else text).text) == {"v": value}


@quick
@given(values, st.sampled_from([json.dumps, repr]))
def test_a_cut_anywhere_keeps_what_came_before(value, write):
    text = write({"first": "kept", "v": value})
    for end in range(text.index(","), len(text)):
        result = readable(text[:end])
        assert result.cut_off, text[:end]
        assert result.blocks[0].value["first"] == "kept"


@quick
@given(st.lists(st.sampled_from([*"[]{}()'\",:=\\ <>1e\ud800", "meta=None ", "content=", "T(", "\\u1", "'type'"])))
def test_noise_is_never_lost(pieces):
    text = "[" + "".join(pieces)
    assert readable(text).blocks


@pytest.mark.parametrize("unit", ["[", '{"a":', "{'a':", "[A(a=", '["\\', "[<", "[1", "[ "])
def test_deep_or_odd_text_is_quick(unit):
    start = time.process_time()
    assert readable(unit * 100_000).blocks
    assert time.process_time() - start < 1


def test_every_livemcpbench_result():
    (path,) = corpus("livemcpbench/sonnet-4/baseline/output").glob("*.json")
    texts = [m["content"] for r in json.loads(path.read_bytes()) for m in r["messages"] if m["role"] == "tool"]
    results = [readable(text) for text in texts]
    assert len(results) == 814
    assert [result.cut_off for result in results] == [len(text) == 10_000 for text in texts]
    assert sum(result.cut_off for result in results) == 60
    shown = [block.text for result in results for block in result.blocks if not isinstance(block, Attachment)]
    assert not [text for text in shown if "TextContent(" in text or '"isError"' in text]


def test_folded_yaml_strings_are_unfolded():
    text = 'tools:\n- about: "Finds \\"lots\\".\\nNear a\\\n    \\ place."\n  name: "as\\nwritten"'
    assert (
        readable(text).blocks[0].text
        == 'tools:\n- about:\n    Finds "lots".\n    Near a place.\n  name: "as\\nwritten"'
    )
