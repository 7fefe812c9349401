"""The drop-in mode, against stock PyTorch."""
