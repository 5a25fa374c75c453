"""Where a result holds nothing, the workspace holds MATLAB's [], which is 0 x 0."""

from scipy.io import loadmat

from pathtree import explain, load, save
from pathtree.matlab import table_from_tree


def test_a_table_without_paths(tmp_path):
    save(explain([[1], [2]], [0, 0], "construct_tree", numerical_cols=[]).table, tmp_path / "tree.mat")
    saved = loadmat(tmp_path / "tree.mat")
    assert [saved[name].shape for name in ("fv", "numerical_cols", "thresholds")] == [(0, 0)] * 3


def test_an_empty_leaf(tmp_path):
    table = table_from_tree([1, [1, 0], [2, []]], [1])
    save(table, tmp_path / "tree.mat")
    assert loadmat(tmp_path / "tree.mat")["tree"][0, 2][0, 1].shape == (0, 0)
    assert load(tmp_path / "tree.mat") == table
