"""The generated parts of the manual. `mkdocs build` runs them through `hooks.py`."""
