"""Finished results in, figures out. Nothing here imports Streamlit."""

from subsplit.plots.figures import (
    accuracy_chart,
    confusion_chart,
    evidence_chart,
    features_chart,
    outcomes_chart,
    profile_chart,
    silhouette_chart,
    stability_chart,
    subclass_map,
    suspects_map,
    vote_map,
    weak_spots_chart,
)

__all__ = [
    "accuracy_chart",
    "confusion_chart",
    "evidence_chart",
    "features_chart",
    "outcomes_chart",
    "profile_chart",
    "silhouette_chart",
    "stability_chart",
    "subclass_map",
    "suspects_map",
    "vote_map",
    "weak_spots_chart",
]
