"""id3 and c45, slowly and plainly: a recursive nested tree that follows docs/algorithms.md rule by rule.

A row is (values, label, weight). Values are numbers, category names or None; labels are 0..k-1.
"""

import math
from dataclasses import dataclass, field
from statistics import NormalDist

EPS = 1e-6


def phi(x):
    return x * math.log2(x) if x >= EPS else 0.0


def pick(scores):
    return next(i for i, score in enumerate(scores) if max(scores) - score < EPS)


def weight(rows):
    return sum(w for _, _, w in rows)


@dataclass
class Node:
    rows: list
    column: int | None = None
    threshold: float | None = None
    children: dict = field(default_factory=dict)

    def branch_of(self, values):
        value = values[self.column]
        return value if value is None or self.threshold is None else value > self.threshold

    def leaves(self):
        return [leaf for child in self.children.values() for leaf in child.leaves()] or [self]

    def make_leaf(self):
        self.column, self.threshold, self.children = None, None, {}


@dataclass
class Offer:
    column: int
    gain: float
    split: float
    total: float
    threshold: float | None = None

    def score(self, criterion):
        ratio = self.gain * self.total / self.split if self.split >= EPS else 0.0
        return ratio if criterion == "gain_ratio" else self.gain


class Twin:
    def __init__(self, X, y, algorithm="c45", criterion=None, min_leaf=None, confidence=0.25, prune=None,
                 max_depth=None, sample_weight=None, thresholds=None, reuse_numeric=None):  # fmt: skip
        self.c45 = algorithm == "c45"
        self.criterion = criterion or ("gain_ratio" if self.c45 else "gain")
        self.M, self.C, self.max_depth = min_leaf or (2 if self.c45 else 0), confidence, max_depth
        self.at_midpoints, self.reuse_numeric = (
            thresholds == "midpoint",
            self.c45 if reuse_numeric is None else reuse_numeric,
        )
        self.classes = sorted({label for label in y if label is not None})
        weights = sample_weight or [1] * len(y)
        rows = [(x, self.classes.index(c), w) for x, c, w in zip(X, y, weights) if c is not None and w > 0]
        mean = min(1, weight(rows) / len(rows))
        self.rows = [(x, c, w / mean) for x, c, w in rows]
        self.k = len({c for _, c, _ in rows})
        self.values = [sorted({x[j] for x, _, _ in rows} - {None}) for j in range(len(X[0]))]
        self.categorical = [any(isinstance(x[j], str) for x in X) for j in range(len(X[0]))]
        many = [cat and not 0.3 * weight(self.rows) - len(v) > EPS for cat, v in zip(self.categorical, self.values)]
        self.many_valued = [flag and not all(many) for flag in many]
        self.events = set()
        self.estimates = []
        self.root = self.grow(self.rows, frozenset(), 0)
        if self.c45:
            self.collapse(self.root)
        if self.c45 if prune is None else prune:
            self.prune(self.root)

    def by_class(self, rows):
        return [weight([row for row in rows if row[1] == c]) for c in range(len(self.classes))]

    def errors(self, rows):
        return weight(rows) - self.by_class(rows)[pick(self.by_class(rows))]

    def grow(self, rows, used, depth):
        node = Node(rows)
        if 2 * self.M - weight(rows) > EPS or self.errors(rows) < EPS or depth == self.max_depth:
            return node
        if not self.c45 and min(w for _, _, w in self.rows) - weight(rows) > EPS:
            self.events.add("lighter than a row")
            return node
        offers = [self.offer(rows, j) for j in range(len(self.values)) if self.reuse_numeric or j not in used]
        winner = self.choose([offer for offer in offers if offer])
        if winner:
            node.column, node.threshold = winner.column, winner.threshold
            for branch, part in self.distribute(node, rows).items():
                node.children[branch] = self.grow(part, used | {winner.column}, depth + 1)
        return node

    def measure(self, column, W, branches, threshold=None):
        known = [row for branch in branches for row in branch]
        K, by_branch = weight(known), sum(phi(weight(branch)) for branch in branches)
        by_both = sum(phi(w) for branch in branches for w in self.by_class(branch))
        D = K / W * (phi(K) - sum(map(phi, self.by_class(known))) - by_branch + by_both)
        gain = 0.0 if self.c45 and abs(D) < EPS else D / K
        if self.criterion == "gini":
            gain = K / W * (self.gini(known) - sum(weight(branch) / K * self.gini(branch) for branch in branches))
        return Offer(column, gain, phi(W) - by_branch - phi(W - K), W, threshold)

    def gini(self, rows):
        return 1 - sum((w / weight(rows)) ** 2 for w in self.by_class(rows))

    def offer(self, rows, j):
        W, known = weight(rows), [row for row in rows if row[0][j] is not None]
        values = sorted({x[j] for x, _, _ in known})
        if self.categorical[j]:
            branches = [[row for row in known if row[0][j] == value] for value in values]
            return self.measure(j, W, branches) if sum(self.M - weight(b) < EPS for b in branches) >= 2 else None
        m = max(self.M, min(25, 0.1 * weight(known) / self.k)) if self.c45 else self.M
        cuts = []
        for a, b in zip(values, values[1:]):
            sides = [[row for row in known if row[0][j] <= a], [row for row in known if row[0][j] > a]]
            if all(m - weight(side) < EPS for side in sides):
                cuts.append(self.measure(j, W, sides, self.threshold(j, a, b)))
        if not cuts:
            return None
        best = self.first_best(cuts, "gain" if self.c45 else self.criterion)
        if not self.c45 or self.criterion == "gini":
            return best
        best.gain -= math.log2(len(cuts)) / W
        return best if best.gain >= EPS else None

    def first_best(self, offers, criterion):
        top = max(offer.score(criterion) for offer in offers)
        tied = [offer for offer in offers if top - offer.score(criterion) <= 1e-10]
        if len(tied) > 1:
            self.events.add("tie")
        return tied[0]

    def threshold(self, j, a, b):
        if self.at_midpoints:
            return round((a + b) / 2, 10)
        if not self.c45:
            return a
        h = (a + b) / 2
        return max(value for value in self.values[j] if value <= (h if h < b else a))

    def choose(self, offers):
        if not offers or not self.c45:
            return self.first_best(offers, self.criterion) if offers else None
        averaged = [offer for offer in offers if not self.many_valued[offer.column]] or offers
        average = sum(offer.gain for offer in averaged) / len(averaged)
        offers = [offer for offer in offers if offer.gain >= average - 0.001]
        scores = [offer.score(self.criterion) for offer in offers]
        return offers[pick(scores)] if max(scores) > EPS else None

    def distribute(self, node, rows):
        parts = {}
        for row in rows:
            parts.setdefault(node.branch_of(row[0]), []).append(row)
        missing = parts.pop(None, [])
        K = sum(map(weight, parts.values()))
        shares = {branch: weight(part) / K for branch, part in parts.items()}
        if missing:
            self.events.add("holes")
        return {
            branch: parts[branch] + [(x, c, w * shares[branch]) for x, c, w in missing if shares[branch] > EPS]
            for branch in sorted(parts)
        }

    def collapse(self, node):
        if node.children and sum(self.errors(leaf.rows) for leaf in node.leaves()) >= self.errors(node.rows) - 0.001:
            self.events.add("collapse")
            node.make_leaf()
        for child in node.children.values():
            self.collapse(child)

    def excess(self, W, E):
        if E < 1:
            B = W * (1 - self.C ** (1 / W))
            return B + E * (self.excess(W, 1) - B)
        if E + 0.5 >= W:
            return max(W - E, 0)
        z, f = NormalDist().inv_cdf(1 - self.C), (E + 0.5) / W
        return W * (f + z * z / (2 * W) + z * math.sqrt(f * (1 - f) / W + z * z / (4 * W * W))) / (1 + z * z / W) - E

    def cost(self, node):
        return sum(self.errors(n.rows) + self.excess(weight(n.rows), self.errors(n.rows)) for n in node.leaves())

    def refilled(self, node, rows):
        """A copy of the subtree that keeps its tests and holds these rows."""
        copy = Node(rows, node.column, node.threshold)
        if node.children:
            for branch, part in self.distribute(node, rows).items():
                copy.children[branch] = self.refilled(node.children.get(branch, Node([])), part)
        return copy

    def prune(self, node):
        if not node.children:
            return
        children = list(node.children.values())
        for child in children:
            self.prune(child)
        heaviest = children[::-1][pick([weight(child.rows) for child in children[::-1]])]
        raised = self.refilled(heaviest, node.rows)
        L, P, Q = self.cost(Node(node.rows)), self.cost(node), self.cost(raised)
        self.estimates.append((L, P, Q))
        if L - (P + 0.1) < EPS and L - (Q + 0.1) < EPS:
            self.events.add("leaf")
            node.make_leaf()
        elif Q - (P + 0.1) < EPS:
            self.events.add("raise")
            if len(raised.leaves()) > len(heaviest.leaves()):
                self.events.add("filled")
            if any(None in x for x, _, _ in node.rows):
                self.events.add("raise with holes")
            node.column, node.threshold, node.children = raised.column, raised.threshold, raised.children
            self.prune(node)

    def paths(self, node=None, conditions=()):
        node = node or self.root
        if not node.children:
            yield conditions, self.by_class(node.rows)
        for branch, child in node.children.items():
            test = ("=", branch) if node.threshold is None else (">" if branch else "<=", node.threshold)
            yield from self.paths(child, (*conditions, (f"x{node.column}", *test)))

    def proba(self, values, node=None):
        node = node or self.root
        if node.children and node.branch_of(values) is None:
            total = sum(weight(child.rows) for child in node.children.values())
            parts = [[p * weight(c.rows) / total for p in self.proba(values, c)] for c in node.children.values()]
            return [sum(column) for column in zip(*parts)]
        if node.children and node.branch_of(values) in node.children:
            return self.proba(values, node.children[node.branch_of(values)])
        return [w / weight(node.rows) for w in self.by_class(node.rows)]
