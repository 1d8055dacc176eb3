"""The floor for the dashboard's waits: the same imports, one slider and one scatter."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

import subsplit.public  # noqa: F401

k = st.slider("Subclusters", 1, 10, 3)
x, y = np.random.default_rng(0).normal(size=(2, 400))
traces = [go.Scatter(x=x[at::k], y=y[at::k], mode="markers") for at in range(k)]
st.plotly_chart(go.Figure(traces))
