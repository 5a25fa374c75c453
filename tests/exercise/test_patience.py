"""A search that finds nothing ends after exactly its tries."""

from pathtree.learn.algorithms import algorithm_for
from pathtree.teach import exercise_search
from pathtree.teach.exercise_search import Search
from pathtree.teach.exercise_sources import MadeUpRows


def test_no_climb_begins_once_the_tries_are_spent(monkeypatch):
    def in_vain(search, pool):
        search.tries += 100

    monkeypatch.setattr(Search, "_climb", in_vain)
    search = Search(MadeUpRows(12), 12, algorithm_for("id3"), 0)
    assert (list(search), search.tries) == ([], exercise_search._PATIENCE)
