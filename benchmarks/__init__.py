"""Times the operators beside ATen and a plain copy. Run `python -m benchmarks --help`."""
