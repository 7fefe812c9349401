"""Compare a pretrained language model's outputs and gradients with the drop-in mode on and off.

It needs `pip install transformers`, and downloads the model.
"""

import argparse

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

import torch_ext

TEXT = "The gamma function extends the factorial to every number but the negative integers."


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.check_model", description=__doc__)
    parser.add_argument("model", nargs="?", default="distilbert/distilgpt2")
    name = parser.parse_args().model
    model = AutoModelForCausalLM.from_pretrained(name).eval()
    tokens = AutoTokenizer.from_pretrained(name)(TEXT, return_tensors="pt").input_ids

    def outcome() -> dict[str, torch.Tensor]:
        output = model(tokens, labels=tokens)
        gradients = torch.autograd.grad(output.loss, list(model.parameters()))
        return {
            "logits": output.logits.detach(),
            "gradients": torch.cat([gradient.flatten() for gradient in gradients]),
            "greedy tokens": model.generate(tokens, max_new_tokens=40, do_sample=False).double(),
        }

    off = outcome()
    with torch_ext.enabled():
        on = outcome()
    differences = {
        key: ((on[key] - off[key]).abs().max() / off[key].abs().max()).item() for key in on
    }
    print("rerouted:", torch_ext.rerouted())
    print("largest difference over largest value:", differences)
    if not torch_ext.rerouted() or max(differences.values()) > 2e-5:
        raise SystemExit("the outputs differ, or nothing was rerouted")


if __name__ == "__main__":
    main()
