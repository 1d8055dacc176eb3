"""Run these from the tests folder, as python -m benchmarks.NAME. See docs/performance.md."""
