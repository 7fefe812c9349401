"""What each operator takes and should return, for the tests, benchmarks, tools and manual."""
