from benchmarks.diagnostics.state_diff import ABSENT, Difference, differences, shown


def test_fields_are_named_in_order_and_absent_is_not_null():
    before = {"order": {"items": [{"price": 1}], "note": None}, "a.txt": "x"}
    after = {"order": {"items": [{"price": 2}, 3]}, "a.txt": "y", "new": None}
    assert differences(before, after) == [
        Difference("order.items[0].price", 1, 2),
        Difference("order.items[1]", ABSENT, 3),
        Difference("order.note", None, ABSENT),
        Difference('["a.txt"]', "x", "y"),
        Difference("new", ABSENT, None),
    ]


def test_values_are_compared_as_json():
    assert differences([1, float("nan")], [1.0, float("nan")]) == []
    assert [found.path for found in differences([True], [1])] == ["[0]"]


def test_deep_state_needs_no_recursion():
    before, after = 1, 2
    for _ in range(3000):
        before, after = [before], [after]
    assert differences(before, after) == [Difference("[0]" * 3000, 1, 2)]


def test_shown_is_short_and_keeps_types_apart():
    assert [shown(value) for value in (ABSENT, None, "1", 1)] == ["(absent)", "null", '"1"', "1"]
    assert len(shown("x" * 1000)) == 200
