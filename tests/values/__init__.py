"""What the operators return, against mpmath and exact arithmetic."""
