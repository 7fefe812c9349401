"""The operators under autograd, torch.func, the compilers, DTensor and dispatch modes."""
