"""The source files that functions-framework serves in the benchmarks."""
