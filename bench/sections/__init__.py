"""One module for each topic of docs/performance.md. Each `measure_` function returns one of its tables."""
