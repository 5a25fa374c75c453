"""Each text form gives the table that it shows, or an error with the line."""

# ruff: noqa: E501 (a case reads best on one line)

import json
import random
from collections import Counter, OrderedDict, defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pathtree
from pathtree import Column, Condition, InputError, Path, PathTable
from pathtree.files.trees import read_tree
from pathtree.files.trees.tables import table_of_written

from ..support import EXAMPLES
from . import printed


def table(text):
    return table_of_written(read_tree(text))


def rules(text):
    return [" and ".join(map(str, path.conditions)) + f" -> {path.label}" for path in table(text)]


SMALL = ["sky = sun and wet <= 7.5 -> yes", "sky = sun and wet > 7.5 -> no", "sky = grey day -> yes"]
TYPED = "sky = sun\n  wet <= 7.5: yes\n  wet > 7.5: no\nsky = grey day: yes"


@pytest.mark.parametrize(
    "text",
    [
        TYPED,
        "sky=sun\n\twet<=7.5:yes\n\twet>7.5:no\nsky=grey day:yes\n",
        "sky == sun:\r\n wet ≤ 7,5 → yes\r\n wet > 7.50 => no\r\nsky == 'grey day' --> yes\r\n",
        "sky = sun\n|   wet <= 7.5: yes (3)\n|   wet > 7.5: no (2/1)\nsky = grey day: yes (4)",
        "├── sky = sun\n│   ├── wet <= 7.5: yes\n│   └── wet > 7.5: no\n└── sky = grey day: yes",
        "sky\n|-- sky = sun\n|   wet?\n|   |-- wet <= 7.5: yes\n|   `-- wet > 7.5: no\n`-- sky = grey day: yes",
        "- sky = sun\n  - wet <= 7.5: **yes**\n  - wet > 7.5: **no**\n- sky = “grey day”: **yes**",
        "sky = sun\n\n    wet <= 7.5 -> yes.\n\n    Wet > 7.5 -> no.\n\n\nSKY = grey day -> Yes.",
        "sky = sun\n  wet <= 7.5\n    -> yes\n  wet > 7.5\n    class: no\nsky = grey day\n  yes",
        "sky = sun\n  wet <= 7.5\n    go = yes\n  wet > 7.5\n    go = no\nsky = grey day\n  go = yes",
        "if sky == 'sun':\n  if wet <= 7.5:\n    return 'yes'\n  elif wet > 7.5: return 'no'\n"
        "elif sky == 'grey day':\n  return 'yes'",
        "sky in {sun}\n  wet <= 7.5 (3 rows): go: yes\n  wet > 7.5: go = no\nsky = {grey day}: yes\nsky = fog: null",
        "sky = sun\n..wet <= 7.5 –> yes\n# the rest\n..wet > 7.5 \uf0e0 no\nsky = grey day, then yes",
        f"{TYPED}\n\nSo for sky = sun and wet = 3 the answer is: yes",
        f"Sky 7\n{TYPED}\nSky: Lee",
        f"Sky ID: 7\n{TYPED}\nsky has the highest gain",
        f"Student: 1\nMy tree:\n{TYPED}\nAccuracy: 100%",
        f"gain(sky) = 0.25 -> best\nn = 14\n{TYPED}\n\nentropy = 0.94\nThe sky matters most, so the answer is often yes",
        f"Step 1\nH = 0.94: high\nthe tree\n```\n{TYPED}\n```\n",
        "if sky = sun and wet <= 7.5 then go = yes (3)\nif sky = sun and wet > 7.5 then go = no (2)\n"
        "if sky = grey day then go = yes (4)",
        "sky = sun and wet <= 7.5 -> yes\nsky = grey day -> yes\nSky = Sun and wet > 7.5 -> no",
        " 9. IF (sky = sun) AND (wet <= 7.5) THEN yes\n10. IF (sky = sun AND wet > 7.5) THEN no\n11. sky = grey day: yes",
        "R1: sky=sun, wet<=7.5: yes\nRule 2: sky=sun & wet>7.5: no\nR3: if sky=grey day\nthen yes",
        "{'sky': {'sun': {'wet': {'<= 7.5': 'yes', '>7.5': 'no'}}, 'grey day': 'yes', 'fog': None, 'hail': {}}}",
        'tree = {"sky": {\n"sun": {"wet": {"wet \\u2264 7.5": "yes", "> 7.5": "no",}},  # low\n"grey day": "yes"}}\nDone.',
        "{'sky': {np.str_('sun'): {'wet': {'<= 7.5': np.str_('yes'), '> 7.5': 'no'}}, np.str_('grey day'): 'yes'}}",
        "defaultdict(<class 'dict'>, {'sky': OrderedDict({sun: {wet: {'<= 7.5': yes, '> 7.5': no}}, grey day: yes})})",
    ],
)
def test_ways_to_write_one_tree(text):
    assert rules(text) == SMALL


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a = <0: <=50K\na = 0<=X<200: >50K", ["a = <0 -> <=50K", "a = 0<=X<200 -> >50K"]),
        ("a=<0 -> +\na=>=200 -> -", ["a = <0 -> +", "a = >=200 -> -"]),
        ("at = 12:30\n  b = x: -1\nat = 13:00: 1", ["at = 12:30 and b = x -> -1", "at = 13:00 -> 1"]),
        ("land = Trinidad and Tobago: a\nland = (1,2]: b", ["land = Trinidad and Tobago -> a", "land = (1,2] -> b"]),
        ("c in {a, 'b, c'}: x\nc ∈ [d]: y", ["c in {a, b, c} -> x", "c = d -> y"]),
        ("x ≥ -1e3: b\nx < −1000: a", ["x < -1000 -> a", "x >= -1000 -> b"]),
        ("d <= 2024-01-31 12:30:00: a", ["d <= 2024-01-31 12:30:00 -> a"]),
        ("gene = AA: x\ngene = Aa: X", ["gene = AA -> x", "gene = Aa -> X"]),
        ("{'age': {'<=30': 'no', '31..40': 'yes', '>40': 'no'}}", ["age = <=30 -> no", "age = 31..40 -> yes", "age = >40 -> no"]),
        ("{'pay': {'<=50K': 'no', '>50K': 'yes'}}", ["pay = <=50K -> no", "pay = >50K -> yes"]),
        ("{0: {np.int64(1): np.True_, 2.5: False}}", ["0 = 1 -> True", "0 = 2.5 -> False"]),
        ("{'a': {'it\\'s': '\\x41', 'in {b, c}': 'B'}}", ["a = it's -> A", "a in {b, c} -> B"]),
        ("Id3\n\n\nsize = '(-inf-5]': a and b\nsize = x -> y: null", ["size = '(-inf-5]' -> a and b"]),
        ("J48 pruned tree\n------------------\n: yes (14.0/5.0)\n\nNumber of Leaves  : \t1", [" -> yes"]),
        ("always: yes", [" -> yes"]),
        ("My answer\nif always then go = yes (3)", [" -> yes"]),
        ("|--- class: 1", [" -> 1"]),
        ("'yes'", [" -> yes"]),
        ("no paths", []),
    ],
)  # fmt: skip
def test_awkward_values(text, expected):
    assert rules(text) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "There is no tree here: it is empty."),
        ("hello", "Line 1: expected a branch such as .* but found 'hello'. This is not a pathtree model"),
        ("Class: CS1\nsky\n  sun: yes", "Line 2: expected a branch"),
        ("my tree\nsky = sun\n  wet = high", "Line 2: expected a branch"),
        (TYPED.replace("wet > 7.5", "wet 7.5"), "Line 3: expected a branch such as .* but found 'wet 7.5: no'"),
        (TYPED.replace("sky = grey", "sky grey"), "Line 4: expected a branch .* found 'sky grey day: yes'"),
        (TYPED.replace("sky = grey day:", "\nsky grey day"), "Line 5: expected a branch"),
        (TYPED.replace("sky = grey", "grey"), "Line 4: expected a branch"),
        (TYPED.replace("sky = sun", "the sun"), "Line 1: expected a branch"),
        (f"{TYPED}\nsky: fog\n  wind = low: no", "Line 5: expected a branch .* since branches follow"),
        ("a = p\n b = x: no\nand now\na = q: no\na = r: yes\na = s: yes", "Line 3: expected a branch"),
        (f"{TYPED}\n\n  wet high: nop", "Line 6: expected a branch"),
        ("a = p: 0\na q\n b = x: 1\n b = y: 2", "Line 2: expected a branch"),
        ("windy = p: 1\nwindy = q: 1\nvindy r: 0", "Line 3: expected a branch"),
        ("a 2: yes\na > 2: no", "Line 1: expected a branch"),
        ("a <= 2: 1\na > 2: 0\nb > 2: 0", "Line 3: expected another branch"),
        ("if a = p then go = 1\nif a is q then go = 2", "Line 2: expected a branch"),
        ("a = p -> go = 1\n\nq -> go = 1", "Line 3: expected a branch"),
        (f"{TYPED}\notherwise no", "Line 5: expected a branch"),
        (f"{TYPED}\nsky fog", "Line 5: expected a branch"),
        (f"{TYPED}\n  see above", "Line 5: "),
        (f"{TYPED}\n\nfog -> no", "Line 6: expected a branch"),
        (f"sky fog: no\n{TYPED}", "Line 1: expected a branch"),
        (f"{TYPED}\nor else\n{TYPED}", "Line 5: expected a branch .* since branches follow, but found 'or else'"),
        (TYPED.replace("day: yes", "day yes"), "Line 4: expected ': LABEL' or '-> LABEL' after the test"),
        (TYPED.replace("sky = grey", "ski = grey"), "Line 4: expected another branch of the test 'sky = sun' on line 1"),
        (TYPED.replace("  wet > ", " wet > "), "Line 3: expected an indent that lines up with a branch above"),
        (TYPED.replace("sun", "sun: no"), "Line 2: 'wet <= 7.5: yes' is indented under line 1, which ends in a label"),
        (TYPED.replace("grey day", "sun"), "Line 4: 'sky = sun' overlaps 'sky = sun' on line 1. Expected one branch for sun"),
        ("c in {a, b}: x\nc in {b, d}: y", "Line 2: 'c in {b, d}' overlaps 'c in {a, b}' on line 1"),
        (TYPED.replace("> 7.5", ">= 7.5"), "Line 3: expected 'wet > 7.5', the other side of 'wet <= 7.5' on line 2, but found 'wet >= 7.5', so the two overlap."),
        (TYPED.replace("> 7.5", "> 7"), "so the two overlap"),
        (TYPED.replace("> 7.5", "> 8"), "so the two leave a gap"),
        (TYPED.replace("<=", "<"), "so the two leave a gap"),
        (TYPED.replace("> 7.5", "<= 9"), "Line 3: 'wet <= 9' overlaps 'wet <= 7.5' on line 2.$"),
        (TYPED.replace("> 7.5", "= 9"), "Line 3: expected 'wet' to be tested as on line 2"),
        (TYPED.replace("> 7.5", "> 1,500"), "Line 3: expected a number, or a date .* on 'wet', but found '1,500'"),
        (TYPED.replace("> 7.5", "> 2024-01-01"), "Line 3: expected a numeric threshold on 'wet'"),
        ("c = a: x\nc != a: y", "Line 2: expected the categories that this branch takes"),
        ("if x <= 2 then a\nif 2 < x <= 5 then b\nif x > 5 then a", "Line 2: '2 < x <= 5' merges two bounds, so the rules do not form a tree"),
        ("a = 1 and b = 1 -> x\nb = 2 and a = 1 -> y", "Line 2: expected another branch .* The rules do not form a tree in this order"),
        ("a = 1 and b = 1 -> x\na = 1 -> y", "Line 2: this rule overlaps an earlier one on line 1"),
        ("a = 1 -> y\na = 1 and b = 1 -> x", "Line 2: this rule overlaps the one that ends here on line 1"),
        ("a = p and bb = 1 -> x\na = p and bb 2 -> y", "Line 2: expected conditions such as .* found 'a = p and bb 2'"),
        ("a = p and b = 1 -> x\na = p b = 2 -> y", "Line 2: expected conditions"),
        ("{'a': {'p': 'x',\n'p': 'y'}}", "Line 2: 'a = p' overlaps 'a = p' on line 1"),
        ("{'a': {'p': 'x'\n'q': 'y'}}", "Line 2: expected ',' or '}', but found 'q'"),
        ("{'a': {'p': 'x',\n'q' 'y'}}", "Line 2: expected ':' after 'q'"),
        ("\n{'a': {'p': 'x'}", "Line 2: expected ',' or '}', but the text ends"),
        ("{'a': {'p': 'x'}},\n'q': 'y'}}", "Line 1: expected nothing more after the brace that closes the tree"),
        ("{'a': {'p': 'x'},\n'b': {'q': 'y'}}", "Line 2: expected one column in each node"),
        ("{'a': {'p': {'b': 'x'}}}", "Line 1: expected the branches of 'b'"),
        ("{'a': {'p': ['x']}}", "Line 1: expected a label or a dictionary after 'p', but found '\\['"),
        ("{'a': {'p': __import__('os').getcwd()}}", "Line 1: expected ',' or '}', but found '\\('"),
        (printed.EXPORT_TEXT.replace("class: b", "truncated branch of depth 2"), "Line 4: .* larger max_depth"),
        (printed.EXPORT_TEXT.replace("class: b", "value: [2.5]"), "Line 4: this is a regression tree"),
        (printed.EXPORT_TEXT.replace("class: b", "clas: b"), "Line 4: expected a line of export_text"),
        (printed.EXPORT_TEXT.replace("|   |--- class: a", "oops"), "Line 2: expected a line of export_text"),
        (printed.EXPORT_TEXT.replace("|   |--- class: a\n", ""), "Line 2: expected a line one level below the last test"),
        (printed.EXPORT_TEXT.replace("|   |--- class: b\n", ""), "Line 3: expected a leaf or more tests below"),
        (printed.RPART.replace("  7) ", "  9) "), "Line 10: expected a node of rpart, .* numbered as a new child"),
        (printed.RPART.rpartition("    7)")[0], "Line 8: expected nodes 6 and 7 below node 3"),
        (printed.RPART.replace("7) k=>=2", "7) j=>=2"), "Line 10: expected the other side of the split on line 9"),
        ("1) root 32 1126.0470 20.09062 *", "Line 1: .* grown with method = \"class\""),
        (printed.FITCTREE.replace("node 5", "node 1"), "Line 4: expected a node 1 that no other branch leads to"),
        (printed.FITCTREE + "6  class = a", "Line 7: expected a branch above that leads to node 6"),
        (printed.FITCTREE.replace("5  class", "5  clas"), "Line 6: expected a node such as"),
        (printed.FITCTREE.replace("2  class", "class"), "Line 3: expected a node such as"),
        (printed.FITCTREE.replace("elseif x2>=", "elsif x2>="), "Line 2: expected a node such as"),
        (printed.FITCTREE.replace("x1=r", "x1"), "Line 4: expected a test such as"),
        (printed.FITCTREE.replace("2  class", "2  fit"), "Line 3: this is a regression tree"),
    ],
)  # fmt: skip
def test_what_cannot_be_read_names_its_line(text, message):
    with pytest.raises(InputError, match=message):
        table(text)


def test_rpart_is_read_from_both_sides_of_a_split():
    assert rules(printed.RPART) == [
        "x < y < 51 -> no",
        "x < y >= 51 and k in {<0, 0<=X<2} -> 18 to 25",
        "x < y >= 51 and k = >=2 -> no",
    ]
    found = table(printed.RPART)
    assert found.classes == ("no", "18 to 25")
    assert [path.weights for path in found] == [(7, 5), (1, 9), (8, 0)]
    assert table("".join(f"## {line}\n" for line in printed.RPART.splitlines())) == found


def test_numbered_columns_are_positions():
    matlab, scikit = table(printed.FITCTREE), table(printed.EXPORT_TEXT)
    assert rules(printed.FITCTREE) == ["x2 < 2.5 -> a", "x2 >= 2.5 and x1 in {p, q} -> b", "x2 >= 2.5 and x1 = r -> a"]
    assert matlab.predict([["p", 2.4, 0], ["p", 2.5, 0], ["r", 2.5, 0], ["s", 3, 0]]).tolist() == ["a", "b", "a", -1]
    assert scikit.predict([[9, 2.5, 9], [0, 2.6, 0]]).tolist() == ["a", "b"]
    assert table(printed.EXPORT_TEXT.replace("feature_1", "size")).named


def test_counts_give_weights_and_a_fallback():
    counted = table("c = p: a (6.0/2.0)\nc = q: b (3.0)\nc = r: c (0.0)")
    assert [path.weights for path in counted] == [(4, 1, 1), (0, 3, 0), (0, 0, 0)]
    assert counted.predict({"c": ["r", "new"]}).tolist() == ["c", "a"]
    assert table("c = p: a\nc = q: b").predict({"c": ["q", "new"]}).tolist() == ["b", -1]
    assert not table("c = p: a (4/4)\nc = q: b (3/3)").fallback
    assert table("always: a (14/5)").paths[0].confidence == 9 / 14
    text = printed.EXPORT_TEXT.replace("class: a", "weights: [1.00, 0.00, 3.00] class: a")
    weighted = table(text.replace("class: b", "weights: [2.00, 0.00, 2.00] class: b"))
    assert (weighted.classes, [path.weights for path in weighted]) == (("b", "a"), [(1, 3), (2, 2)])


def test_words_are_numbers_only_where_all_of_a_column_are():
    found = table("a = 1\n b = 007: 0\n b = 8: 1.0\na = 2\n c = 1: 0\n c = x: 0\na = 3\n d = '1': 0")
    assert [column.categories for column in found.columns] == [(1, 2, 3), ("007", "8"), ("1", "x"), ("1",)]
    assert found.classes == (0, 1)
    assert table("if a = p then go = yes").target == "go"


def test_a_dictionary_given_in_python():
    inner = defaultdict(dict, {"wet": {"<= 7.5": np.str_("yes"), "> 7.5": "no"}})
    given = OrderedDict(sky={np.str_("sun"): inner, "grey day": "yes", "fog": np.nan})
    assert pathtree.load(given).paths == table(TYPED).paths
    assert len(pathtree.load({"a": {("p", "q"): inner, "r": inner}})) == 4
    inner["wet"]["> 7.5"] = inner
    with pytest.raises(InputError, match="^The dictionary holds itself"):
        pathtree.load(inner)
    with pytest.raises(InputError, match="^Expected a label or a dictionary"):
        pathtree.load({"a": {"p": ["x"]}})


def test_load_tells_the_form_from_the_content(tmp_path):
    path = tmp_path / "tree.json"
    path.write_text(json.dumps({"format": {"version": "a", "pathtree": "b"}}))
    assert len(pathtree.load(path)) == 2
    path.write_text("MATLAB homework\n\n" + TYPED.title(), "utf-8-sig")
    loaded = pathtree.load(path)
    assert loaded.predict({"wet": [7.5, 8], "other": [0, 0], "sky": ["sun", "sun"]}).tolist() == ["Yes", "No"]
    with pytest.raises(InputError, match="needs a header"):
        loaded.predict([["sun", 8]])
    pathtree.save(loaded, path)
    assert pathtree.load(path) == loaded
    for byte in (b"\xe9", b"\0"):
        path.write_bytes(b"a = p: x\na = %b: y" % byte)
        with pytest.raises(InputError, match="tree.json: Line 2: expected a model, or a tree as UTF-8 text"):
            pathtree.load(path)


@pytest.mark.parametrize("format", ["tree", "rules"])
@pytest.mark.parametrize("name", ["weather.csv", "weather-numeric.csv"])
def test_a_learnt_table_prints_the_same_after_reading(name, format):
    text = pathtree.export(pathtree.fit(pathtree.read_data(EXAMPLES / name)), format)
    assert pathtree.export(table(text), format) == text


def test_a_very_deep_tree_reads_back():
    lines = [f"{' ' * depth}x <= {depth}: {depth % 2}\n{' ' * depth}x > {depth}" for depth in range(1100)]
    deep = table("\n".join(lines) + ": 0")
    assert deep.depth == 1100
    assert table(pathtree.export(deep, "tree")) == deep
    assert table("{'x': {'p': " * 1100 + "'a'" + "}}" * 1100).depth == 1100


PIECES = [*"ab1 =<>:,.()[]{}|-*'\"\\#/+_→≤\n", " and ", "then", "if ", " in ", "null", "->", "class", "always", "(2)"]
PIECES += [" or ", "1) root 1", "Id3", "<=", "(2.0)"]
AWKWARD = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)


@settings(max_examples=100)
@given(st.lists(AWKWARD, min_size=8, max_size=8, unique=True), st.sampled_from(["tree", "rules"]))
def test_exports_read_back_whatever_the_words(texts, format):
    sky, wet, target, sun, fog, hail, yes, no = texts
    columns = [Column(sky, "categorical", ("z", sun, fog, hail)), Column(wet)]
    below, classes = Condition(sky, "=", sun), (yes, no, "z")
    paths = [
        Path((Condition(sky, "=", "z"),), "z", (0, 0, 1)),
        Path((below, Condition(wet, "<", -2.5)), yes, (2, 0, 0)),
        Path((below, Condition(wet, ">=", -2.5)), no, (0, 3, 0)),
        Path((Condition(sky, "in", (fog, hail)),), no, (0, 1, 0)),
    ]
    text = pathtree.export(PathTable.from_paths(paths, columns, classes, target=target), format)
    assert [(path.conditions, path.label, path.coverage) for path in table(text)] == [
        (path.conditions, path.label, path.coverage) for path in paths
    ], text


def test_damaged_text_gives_a_table_or_our_error():
    rng, outcomes = random.Random(0), Counter()
    samples = [TYPED, "\n".join(SMALL), printed.RPART, printed.FITCTREE, printed.EXPORT_TEXT, printed.J48]
    samples.append("{'sky': {'sun': {'wet': {'<= 7.5': 'yes',\n '> 7.5': 'no'}}, 1: None}}")
    for _ in range(2500):
        text = rng.choice(samples)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice([*PIECES, "", "", "inf", "9" * 400, "²"]) + text[at + rng.choice([0, 1, 9]) :]
        try:
            outcomes[type(table(text))] += 1
        except InputError as error:
            assert str(error).startswith("Line "), text
            outcomes[InputError] += 1
    assert min(outcomes[PathTable], outcomes[InputError]) > 300
