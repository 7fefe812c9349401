"""What `python -m torch_ext` prints."""
