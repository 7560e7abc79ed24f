from hypothesis import given
from hypothesis import strategies as st

from turnwire.engine.support.word_search import WordSearch


@given(st.lists(st.text("abB:", min_size=2, max_size=4), max_size=4), st.text("aAbB:\0é"))
def test_fuzzed_text_has_a_word_exactly_when_python_finds_one(words, text):
    assert WordSearch(words).is_in(text) == any(word.lower() in text.lower() for word in words)
