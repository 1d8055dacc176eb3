"""The charts and diagrams that only pages draw. The public ones are in `subsplit.plots`."""
