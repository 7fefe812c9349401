"""How the operators are called: schemas, the Python API, dtypes, layouts and errors."""
