"""The operators under the signatures of `torch`, `torch.special` and `torch.nn.functional`.

Error bounds are in ULP of the exact result, for float32 and float64. float16 and bfloat16 are
computed in float32 or wider and rounded once.
"""
