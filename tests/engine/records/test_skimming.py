"""The kernel that divides PGN into games for a rating list."""

import random

from turnwire.engine.records.pgn.skimming import Skimmer

SCRAPS = [b'[White "a"]', b"[Black \x93b\x94]", b"[Red \xe2\x80\x9c", b"\xe2\x80", b"\0", b"1. e4"]
SCRAPS += [bytes([byte]) for byte in b'[]{};" \n\r']


def games_in(data):
    return list(iter(Skimmer(data).next_game, None))


def test_tags_in_comments_begin_no_game():
    data = b'[WHITE "a"] [Site "x"]\n1. e4 {[White "b"]} e5 ; [White "c"]\n1-0\n[Black "d"] *'
    assert games_in(data) == [({b"white": b'"a"'}, b"1.e4e51-0"), ({b"black": b'"d"'}, b"*")]


def test_a_comment_that_a_crash_left_open_ends_at_the_next_game():
    data = b'[White "a"] 1. e4 {+0.3\n[White "b"] 1. d4 {book} 0-1'
    assert [moves for _, moves in games_in(data)] == [b"1.e4", b"1.d40-1"]


def test_a_repeated_name_leaves_the_tags_to_be_read_one_by_one():
    skimmer = Skimmer(b'[White "a"]\n\n[White "say "b""] e4')
    assert skimmer.next_game() == (None, b"e4")
    assert skimmer.all_tags() == [(b"White", b'"a"', b"\n\n"), (b"White", b'"say "b""', b" ")]


def test_any_bytes_are_divided_without_a_gap():
    dice = random.Random(1)
    for _ in range(3000):
        data = b'[Event ""]' + b"".join(dice.choices(SCRAPS, k=dice.randrange(20)))
        skimmer, end = Skimmer(data), 0
        while game := skimmer.next_game():
            assert end == skimmer.start < skimmer.end
            assert all(value in data[end : skimmer.end] for value in (game[0] or {}).values())
            assert skimmer.all_tags()
            end = skimmer.end
        assert end == len(data)
