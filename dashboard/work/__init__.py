"""Shared jobs, the process that runs UMAP, and how a page waits for them."""
