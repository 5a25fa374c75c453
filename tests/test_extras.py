"""Without an optional library, the message says what needs it and how to get it."""

import sys

import pytest

from pathtree import explain, fit, plot_tree, read_data, save
from pathtree.errors import MissingLibrary
from pathtree.matlab.reproduction import example_data


def reading(name, content):
    def read(folder):
        (folder / name).write_bytes(content)
        read_data(folder / name)

    return read


def writing_a_workspace(folder):
    save(explain(example_data(), algorithm="tree_fit").table, folder / "tree.mat")


@pytest.mark.parametrize(
    ("module", "package", "purpose", "use"),
    [
        ("scipy.io", "scipy", "Reading .mat files", reading("a.mat", b"MATLAB 5.0 MAT-file".ljust(124) + b"\0\1IM")),
        ("scipy.io", "scipy", "Writing .mat files", writing_a_workspace),
        ("arff", "liac-arff", "Reading ARFF", reading("a.arff", b"@relation r\n@attribute x real\n@data\n1\n")),
        ("openpyxl", "openpyxl", "Reading .xlsx", reading("a.xlsx", b"PK\3\4")),
        ("matplotlib.pyplot", "matplotlib", "Drawing", lambda _: plot_tree(fit([1, 2], ["a", "b"]))),
    ],
)
def test_a_missing_library_is_named(tmp_path, monkeypatch, module, package, purpose, use):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(MissingLibrary) as error:
        use(tmp_path)
    assert str(error.value).endswith(f"{purpose} needs {package}: pip install {package}")
