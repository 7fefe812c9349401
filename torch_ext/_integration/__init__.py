"""Registers the operator table with the parts of PyTorch that are extended from Python."""

from wrapt import register_post_import_hook

from torch_ext._integration import fake, fast_calls, vmap


def install() -> None:
    fast_calls.install()
    fake.install()
    vmap.install()
    # Each of these takes half a second to import, so they wait until the program loads them.
    register_post_import_hook(fast_calls.tell_dynamo, "torch._dynamo")
    register_post_import_hook(f"{__name__}.inductor:install", "torch._inductor.lowering")
    register_post_import_hook(f"{__name__}.dtensor:install", "torch.distributed.tensor")
