"""Run these from the tests folder: python -m benchmarks.NAME. docs/performance.md has the figures."""
