import pytest
import torch

from tests.support import POINTWISE


@pytest.mark.parametrize("spec", POINTWISE)
def test_backward_raises(spec):
    tensors = [t.requires_grad_() for t in spec.tensors((3,), torch.float32)]
    result = spec.ours(*spec.bind(*tensors))
    with pytest.raises(RuntimeError, match="not implemented"):
        result.sum().backward()
