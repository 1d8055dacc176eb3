"""C5.0 on numeric features, plain and boosted. docs/method.md says what is left out.

Read it in this order.

1. `tree` is what a fitted tree is, and `sorting` how the rows are held.
2. `splitting` is the textbook search for a node's best cut.
3. `growing` cuts node after node, and `pruning` takes back the cuts that do not pay.
4. `boosting` grows several trees, and `estimator` makes them a scikit-learn classifier.

`shortcuts`, `histograms` and `screening` give the same trees faster, and can be skipped.
"""
