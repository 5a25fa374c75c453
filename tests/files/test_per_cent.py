"""85% is 0.85, and 85 is neither."""

import pytest

from pathtree import InputError, fit, load, read_data, read_for, save


def predicted(folder, training, query):
    (folder / "train.csv").write_text(
        "rate,y\n" + "".join(f"{cell},{y}\n" for cell, y in zip(training.split(), "ffpp"))
    )
    (folder / "query.csv").write_text("rate\n" + "\n".join(query.split()))
    save(fit(read_data(folder / "train.csv")), folder / "model.json")
    table = load(folder / "model.json")
    return "".join(table.predict(read_for(table, folder / "query.csv")))


@pytest.mark.parametrize(
    ("training", "query"),
    [
        ("10% 20% 70% 80%", "0.15 1.5"),
        ("0.1 0.2 0.7 0.8", "15% 75%"),
        ("150% 250% 700% 800%", "2 7.5"),
        ("150% 250% 700% 800%", "50% 900%"),
        ("1.5 2.5 7 8", "50% 900%"),
    ],
)
def test_either_notation_of_the_same_scale(tmp_path, training, query):
    assert predicted(tmp_path, training, query) == "fp"


@pytest.mark.parametrize(
    ("training", "query", "message"),
    [
        ("10% 20% 70% 80%", "15 ? 20", "'rate' from per cents, so 20 would be 2000%. Write 20% or 0.2."),
        ("10 20 70 80", "75% 80%", "'rate' from plain numbers such as 20, but 80% is 0.8."),
    ],
)
def test_another_scale_stops(tmp_path, training, query, message):
    with pytest.raises(InputError, match=message):
        predicted(tmp_path, training, query)
