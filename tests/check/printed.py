"""Small made-up trees in the forms that other programs print."""

EXPORT_TEXT = """\
|--- feature_1 <= 2.50
|   |--- class: a
|--- feature_1 >  2.50
|   |--- class: b
"""

RPART = """\
n= 30

node), split, n, loss, yval, (yprob)
      * denotes terminal node

1) root 30 14 no (0.5333333 0.4666667)
  2) x < y< 51 12 5 no (0.5833333 0.4166667) *
  3) x < y>=51 18  9 no (0.5000000 0.5000000)
    6) k=<0,0<=X<2 10  1 18 to 25 (0.1000000 0.9000000) *
    7) k=>=2 8  0 no (1.0000000 0.0000000) *
"""

FITCTREE = """\
Decision tree for classification
1  if x2<2.5 then node 2 elseif x2>=2.5 then node 3 else a
2  class = a
3  if x1 in {p q} then node 4 elseif x1=r then node 5 else b
4  class = b
5  class = a
"""

J48 = """\
J48 pruned tree
------------------

sky = sun
|   wet <= 7: yes (2.0)
|   wet > 7: no (3.0/1.0)
sky = fog: yes (0.0)

Number of Leaves  : \t3
"""
