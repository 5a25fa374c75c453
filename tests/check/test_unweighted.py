"""The divisions into two sets that are scored for someone who forgets the branches' sizes."""

import numpy as np

from pathtree.teach.check.unweighted import _subset_tallies


def test_up_to_twelve_values_each_division_is_tried_once():
    sides = _subset_tallies(2 ** np.arange(12)[:, None])
    assert sides.ravel().tolist() == list(range(1, 2**11))


def test_more_values_are_cut_at_every_place_in_the_order_of_each_class():
    rising = [[count, 12 - count] for count in range(13)]
    expected = [np.sum(order[:size], axis=0).tolist() for order in (rising, rising[::-1]) for size in range(1, 13)]
    assert _subset_tallies(np.array(rising[5:] + rising[:5])).tolist() == expected
