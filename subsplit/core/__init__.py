"""Japkowicz's method, whole: split each class, learn the subclasses, vote, and see if it helped.

Read it in this order.

1. `encoding` turns a table into numbers.
2. `kmeans` clusters the rows of one class. `clusterers` has the alternatives.
3. `subclasses` splits every class, once for each version.
4. `c50` is the decision tree that learns the subclasses. `learners` has the alternatives.
5. `voting` maps subclasses back to classes, and counts the versions' votes.
6. `classifier` joins steps 1 to 5 in one scikit-learn estimator.
7. `folds` and `cross_validation` give every row a vote from models that never saw it.
8. `baselines` and `comparison` set the method against plain and boosted trees.
9. `significance` tests the differences, and `leaks` finds what makes an accuracy too good.

The other files are small helpers, to look up when you meet them.
"""
