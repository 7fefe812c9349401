"""The operators under the signatures of `torch`, `torch.special` and `torch.nn.functional`.

There is a module for each family in csrc/ops. The manual's reference is made from their docstrings:
the module's introduces the family, and a function's has the sections Formula, Domain, Method and
Source, and may have Derivatives. Error bounds stand in the specs, except a factory's Accuracy.
"""
