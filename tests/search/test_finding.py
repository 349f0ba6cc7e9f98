import json
import random

import pytest

from benchmarks.models import Entry, SearchBlock, SearchSegment, Trajectory
from benchmarks.search import index, keys
from benchmarks.search.finding import search
from harnesslab.errors import Refusal
from tests.search.support import called, found, index_now, packed, said, store

UUID = "3f2a9c1e-77b0-4d5e-9a41-0c6d2e8f1b35"
CASES = {
    "A": [said("Your gift card was refunded."), called("get_order_details", arguments='{"id": "#W2378156"}')],
    "B": [said("请帮我查询北京的天气abc"), said("A card as a gift. ÉCOLE İstanbul ΟΔΟΣ", "m2")],
    "C": [called(result=json.dumps({"text": json.dumps({"body": "first\nsecond\t上海市 😀 café"})}))],
    "D": [called(result=ascii("naïve 𠮷野家\nthird") + r" C:\new\table")],
    UUID: [said("border")],
}


@pytest.mark.parametrize(
    ("typed", "cases"),
    [
        *((typed, ["A"]) for typed in ("#W2378156", "w2378156", "get_order_details", "ORDER", "order_det", "refund")),
        *((typed, ["A"]) for typed in ('"gift card"', "“gift card”", '"gift card', "card w2378156", '"id: #W2378156"')),
        *((typed, ["B"]) for typed in ("北京", "天", "查询北京的天气", "天气abc", "abc", "école", "istanbul", "οδοσ")),
        *((typed, ["C"]) for typed in ("second", '"first second"', "上海", "CAFÉ")),
        *((typed, ["D"]) for typed in ("naïve", "𠮷野家", "third", "table", r"C:\new\table")),
        *((typed, [UUID]) for typed in (UUID, "77b0", "9c1e-77", "6D2E8")),
        ("gift card", ["A", "B"]),
        *((typed, []) for typed in ('"refund"', "北天", "gift second", '"card gift"', "order_get", "'; DROP --\0")),
    ],
)
def test_what_is_found(typed, cases):
    store(CASES)
    assert found(typed) == cases


@pytest.mark.parametrize("typed", ["", " #! ", '""', "a" * 301])
def test_refusals(typed):
    with pytest.raises(Refusal):
        search(typed)


def test_the_end_of_a_long_result_is_found():
    words = " ".join(f"w{number}" for number in range(320_000))
    store({"long": [called(result="\\" * 200_000 + f" {words} the last words")], "short": [said("words last")]})
    assert SearchSegment.objects.count() == 2
    assert found('"last words"') == found("w319999 w17") == ["long"]
    assert found("words") == ["long", "short"]


def is_letter(character):
    return character.isalnum() and character not in "北京天"


def naive(text, pieces, quoted, anywhere):
    """Tries every place, a character at a time."""
    text = text.lower()
    for start in range(len(text)):
        if not anywhere and start and is_letter(pieces[0][0]) and is_letter(text[start - 1]):
            continue
        at = start
        for number, piece in enumerate(pieces):
            gap = at
            while number and at < len(text) and not text[at].isalnum():
                at += 1
            run_together = number and at == gap and is_letter(piece[0]) and is_letter(pieces[number - 1][0])
            if run_together or not text.startswith(piece, at):
                break
            at += len(piece)
        else:
            if not (quoted and is_letter(pieces[-1][0]) and is_letter(text[at : at + 1])):
                return True
    return False


@pytest.mark.parametrize("seed", range(3))
def test_results_and_counts_equal_a_naive_scan(seed, monkeypatch):
    for module, name, small in (index, "_BLOCK_KEYS", 3), (index, "_SEGMENT_KEYS", 150), (keys, "_SLICE", 7):
        monkeypatch.setattr(module, name, small)
    choice = random.Random(seed).choice
    spaced = ["a", "ab", "abc", "c7", "7", "é", "éa", "a_c7", "7.7", "ab-é", "q" * 23, "q" * 24, "q" * 23 + "_ab"]
    unspaced = ["北", "北京", "京天", "北京天"]
    gaps = ["", " ", " ", " ", "\n", "_", "-", ". ", "，", '"', "😀"]

    def text(length):
        return "".join(choice([str.lower, str.upper])(choice(spaced + unspaced)) + choice(gaps) for _ in range(length))

    # Upper case after a newline, since "\nab" has a second reading that this scan does not know.
    plain = {f"{text(1)}#{n}": [text(5).replace("\n", "\nZ"), text(4).replace("\n", "\nZ")] for n in range(60)}
    disguise = [str, json.dumps, lambda text: json.dumps(json.dumps(text))]
    hidden = {case: [said(one), called("", result=choice(disguise)(two))] for case, (one, two) in plain.items()}
    run = store(hidden, id_gap=50)
    sizes = set()
    for _ in range(120):
        terms = []
        for _ in range(choice([1, 1, 2])):
            pieces = [choice(spaced + unspaced) for _ in range(choice([1, 1, 2]))]
            terms.append((pieces, choice([False, True])))
        typed = " ".join(f'"{" ".join(pieces)}"' if quoted else "/".join(pieces) for pieces, quoted in terms)
        expected = sorted(
            case
            for case, texts in plain.items()
            if all(naive(case, *term, True) or any(naive(one, *term, False) for one in texts) for term in terms)
        )
        assert found(typed, choice([None, run.entries.all()])) == expected, typed
        first = search(typed, limit=1)
        assert first.at_most == len(expected) if first.exact else first.at_most >= len(expected), typed
        sizes.add(len(expected))
    assert len(sizes) > 15


def test_pages_go_on_where_they_stopped_even_when_time_runs_out():
    store({f"c{n}": [said("gift card" if n % 3 else "card gift")] for n in range(100)})
    seen, skip, pages = [], 0, 0
    while True:
        results = search('"gift card"', skip=skip, seconds=0)
        seen, skip, pages = seen + [hit.entry.case for hit in results.hits], results.read, pages + 1
        if not results.more:
            break
    assert seen == [f"c{n}" for n in reversed(range(100)) if n % 3]
    assert pages == 4


def test_replaced_and_deleted_records():
    store({"A": [said("old")], "B": [said("secret")]})
    Trajectory.objects.filter(entries__case="A").update(packed=packed("A", [said("new")]))
    doomed = Trajectory.objects.get(entries__case="B")
    Entry.objects.filter(case="B").delete()
    doomed.delete()
    assert found("old") == found("secret") == []
    assert search("new").waiting == 2
    index_now()
    assert (found("new"), search("new").waiting) == (["A"], 0)
    assert all(b"secret" not in index.codec.decompress(block.packed) for block in SearchBlock.objects.all())
