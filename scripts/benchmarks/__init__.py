"""The benchmark behind `scripts/bench`. docs/performance.md gives its method."""
