import pytest

from pathtree.files.trees.grammar import word


@pytest.mark.parametrize(
    ("typed", "meant"),
    [(r"'o\'clock'", "o'clock"), (r'"a\tb"', "a\tb"), ("“a b”", "a b"), ("**a**", "a"), ("****", "****")],
)
def test_a_word_without_its_quotes(typed, meant):
    assert word(typed) == meant
