"""Rows whose label or values look wrong, and groups on which the user's own model fails."""
