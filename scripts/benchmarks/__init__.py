"""The benchmark behind `scripts/bench`. docs/contributing/performance.md gives its method."""
