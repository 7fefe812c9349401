"""Exact values and other libraries' values that several families share."""
