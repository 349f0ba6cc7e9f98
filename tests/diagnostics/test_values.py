import time

import pytest

from benchmarks.diagnostics.values import cosmetic, mentions, values_in


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is $1,628.00.", "1628"),
        ("on May 3, 2024", "2024-05-03"),
        ("on may 3, 2024", "2024-05-03"),
        ("the 3rd of May 2024", "05/03/2024"),
        ("2024-05-03T15:00:00", "May 3"),
        ("at 3:00 PM", "15:00"),
        ("Order #W123, done", "w123"),
        ("a 64GB card", "64 GB"),
        ("共10个", "10"),
        ("New  York!", "new york"),
    ],
)
def test_a_value_is_stated_however_it_is_spelled(text, expected):
    assert mentions(text, expected)


@pytest.mark.parametrize("text", ["2100", "10.5", "-10", "0.10", "10,000", "W10", "v1.10", "May 10", "10:30", ""])
def test_a_number_is_not_found_inside_another_value(text):
    assert not mentions(text, "10")


def test_values_are_typed_normalised_and_placed():
    text = "Refund -$5.50 to card_12 by June 1st"
    assert [(value.kind, value.value, text[value.start : value.end]) for value in values_in(text)] == [
        ("number", "-5.5", "-$5.50"),
        ("id", "card_12", "card_12"),
        ("date", "06-01", "June 1st"),
    ]


def test_case_spacing_and_punctuation_are_cosmetic_at_any_depth():
    assert cosmetic({"a": [{"b": "Hello, World. 1,000"}]}, {"a": [{"b": "hello world 1000"}]})


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("-5", "5"),
        ("1.5", "15"),
        (".5", "5"),
        ("1 5", "15"),
        ("5%", "5"),
        ("$5", "€5"),
        ("5", 5),
        ("a", "a"),
        ([], [""]),
    ],
)
def test_numbers_types_and_equal_values_are_not_cosmetic(a, b):
    assert not cosmetic(a, b)


@pytest.mark.parametrize("piece", ["1", "111,", "1.", "a", "-", "may "])
def test_long_runs_are_read_quickly(piece):
    started = time.process_time()
    assert not mentions(piece * 40_000 + "111x", "7")
    assert time.process_time() - started < 3
