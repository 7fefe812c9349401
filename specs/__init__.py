"""What the tests, the benchmarks, the sweep and `python -m torch_ext` share."""
