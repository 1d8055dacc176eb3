"""Which shortcuts a large node takes. They give the trees of `splitting`, faster."""

import numpy as np

from subsplit.core.c50.histograms import histogram_offers
from subsplit.core.c50.screening import screen, screened_offers
from subsplit.core.c50.sorting import UNIT, Node, SortedRows
from subsplit.core.c50.splitting import LEAST_GAIN, choose_feature, plain_offers, varied
from subsplit.core.c50.tree import LEAF
from subsplit.core.compiling import inlined

SCREENED_ROWS = 100
SCREENED_FEATURES = 16
"""Screening pays from about so many. Lower limits, down to 50 and 6, were no faster."""
CLOSE = 0.01
"""An offer rivals the winner if its ratio is this close: ten times what counts as a tie."""


@inlined
def find_cut_faster(rows: SortedRows, node: Node, offers: np.ndarray, rows_per_label: float) -> int:
    many = varied(node, rows.many_valued)
    is_screened = node.end - node.start >= SCREENED_ROWS and len(many) >= SCREENED_FEATURES
    is_counted = len(rows.few_valued) > 0
    if is_screened:
        screened_offers(rows, node, many, screen(rows, node, many), offers)
    elif len(many):
        plain_offers(rows, node, many, offers)
    if is_counted:
        histogram_offers(rows, node, varied(node, rows.few_valued), offers)
    weight = node.total / UNIT
    winner = choose_feature(offers, weight, rows_per_label)
    if winner == LEAF or not (is_screened or is_counted):
        return winner

    # Each search rounds in its own way, so the plain one decides between equal offers.
    rivals = np.empty(len(offers), np.uint64)
    n_rivals = 0
    for feature in range(len(offers)):
        gap = abs(offers[feature].ratio - offers[winner].ratio)
        if offers[feature].gain >= LEAST_GAIN and gap < CLOSE * offers[winner].ratio:
            rivals[n_rivals] = feature
            n_rivals += 1
    if n_rivals > 1:
        plain_offers(rows, node, rivals[:n_rivals], offers)
        winner = choose_feature(offers, weight, rows_per_label)
    return winner
