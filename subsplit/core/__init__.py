"""Japkowicz's method, whole: split each class, learn the subclasses, vote, and see if it helped.

Three files are the paper. Read them in this order.

1. `subclasses` splits every class, once for each version.
2. `classifier` trains a learner on each version's subclasses. Its `fit` has all the steps.
3. `voting` maps subclasses back to classes, and counts the versions' votes.

The paper takes two methods as given.

- `kmeans` clusters the rows of one class. `clusterers` has the alternatives.
- `c50` is the decision tree, with an order of its own. `learners` has the alternatives.

These judge whether it helped.

- `folds` and `cross_validation` give every row a vote from models that never saw it.
- `baselines` and `comparison` set the method against plain and boosted trees.
- `significance` tests the differences, and `leaks` finds what makes an accuracy too good.
- `synthetic` finds rows made by SMOTE, and `stretches` finds readings in time.

Look up the others when you meet them. `encoding`, for one, turns a table into a `Space` of numbers.
"""
