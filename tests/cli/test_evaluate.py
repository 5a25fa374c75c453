"""What evaluate and fit print beside their results."""

from pathlib import Path

from pathtree import cross_validate, read_data


def test_cross_validation_names_its_folds_its_seed_and_its_data(run):
    expected = cross_validate(read_data("weather.csv"), folds=3, seed=4, algorithm="cart")
    _, out, err = run("evaluate", "weather.csv", "--folds", 3, "--seed", 4, "--algorithm", "cart")
    assert out.startswith(
        f"accuracy {expected.accuracy:.3f} ({expected.correct} of 14 rows; 3 stratified folds, seed 4)"
    )
    assert "share of the decrease in Gini impurity, in the tree of all the rows\n" in out
    assert err == run("fit", "weather.csv", "--algorithm", "cart").err
    assert err.startswith("pathtree: read ") and err.endswith(" --prune does so all the same.\n")


def test_the_curve_has_the_same_notes_as_fit(run):
    assert run("evaluate", "weather.csv", "--curve").err == run("fit", "weather.csv", "--algorithm", "cart").err


def test_there_are_ten_folds_unless_there_are_fewer_rows(run):
    Path("few.csv").write_text("x,y\n1,a\n2,a\n3,b\n4,b\n5,\n")
    assert "; 10 stratified folds, seed 0)" in run("evaluate", "weather.csv").out
    assert "; 4 stratified folds, seed 0)" in run("evaluate", "few.csv").out


def test_a_given_model_says_which_values_it_has_not_seen(run, model):
    Path("new.csv").write_text("outlook,temperature,humidity,windy,play\nfoggy,70,70,TRUE,yes\n")
    _, out, err = run("evaluate", "new.csv", "--model", model)
    assert out.startswith("accuracy 1.000 (1 of 1 row; the given model)\n") and "foggy" in err
    assert "in the model's own training rows\n" in out
