"""A small table of texts with their vectors: four topics in two classes, and a model's answers."""

import numpy as np
import pandas as pd

WORDS = ["refund", "invoice", "parcel", "courier"]


def tickets(words=WORDS, n_rows=120, n_axes=12):
    """The model is wrong on two in three of the second topic's rows, and on no others."""
    rng = np.random.default_rng(0)
    topics = np.arange(n_rows) % 4
    vectors = np.eye(n_axes)[topics] + rng.normal(0, 0.05, (n_rows, n_axes))
    vectors *= rng.choice([1, 50], (n_rows, 1))
    labels = np.where(topics < 2, "billing", "shipping")
    is_wrong = (topics == 1) & (np.arange(n_rows) % 3 > 0)
    return pd.DataFrame(
        {
            "text": [f"please see about my {words[at]}, {row}" for row, at in enumerate(topics)],
            "vector": list(vectors.round(5)),
            "queue": labels,
            "model_pred": np.where(is_wrong, "shipping", labels),
        }
    )
