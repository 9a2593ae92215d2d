"""Gradient descent, for any of the networks. A run that is stopped goes on from its last checkpoint."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load, save
from torch import Tensor, nn

from presto.files import atomic
from presto.progress import track

_ROUND = 200  # steps between checkpoints


class Orthogonal(torch.optim.Optimizer):
    """Muon (Jordan and others, 2024). torch's own works in bfloat16, which many processors take far longer over."""

    def __init__(self, matrices: Sequence[Tensor], rate: float, decay: float) -> None:
        super().__init__(matrices, {"lr": rate, "decay": decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for matrix in group["params"]:
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix)).lerp_(matrix.grad, 0.07)
            is_tall, update = len(matrix) > matrix.shape[1], matrix.grad.lerp(momentum, 0.93)
            update = (update.T if is_tall else update) / (update.norm() + 1e-9)
            for _ in range(4):  # Newton and Schulz's iteration, towards the nearest orthogonal matrix
                gram = update @ update.T
                update = update.addmm(gram.addmm(gram, gram, beta=-4.775, alpha=2.0315), update, beta=3.4445)
            size = group["lr"] * 0.2 * max(matrix.shape) ** 0.5
            matrix.mul_(1 - group["lr"] * group["decay"]).sub_(update.T if is_tall else update, alpha=size)


def _save(path: Path, network: nn.Module, optimisers: Sequence[torch.optim.Optimizer], step: int) -> None:
    tensors = {f"network/{name}": tensor for name, tensor in network.state_dict().items()}
    for number, optimiser in enumerate(optimisers):
        for parameter, state in optimiser.state_dict()["state"].items():
            tensors |= {f"{number}/{parameter}/{name}": torch.as_tensor(value) for name, value in state.items()}
    with atomic(path) as stream:
        stream.write(save({name: tensor.clone() for name, tensor in tensors.items()} | {"step": torch.tensor(step)}))


def _resume(path: Path, network: nn.Module, optimisers: Sequence[torch.optim.Optimizer]) -> int:
    tensors = load(path.read_bytes())
    network.load_state_dict({name: tensors[f"network/{name}"] for name in network.state_dict()})
    for number, optimiser in enumerate(optimisers):
        saved = optimiser.state_dict()
        for key, tensor in tensors.items():
            if key.startswith(f"{number}/"):
                _, parameter, name = key.split("/")
                saved["state"].setdefault(int(parameter), {})[name] = tensor if tensor.dim() else tensor.item()
        optimiser.load_state_dict(saved)
    return int(tensors["step"])


def optimise(
    network: nn.Module,
    optimisers: Sequence[torch.optim.Optimizer],
    losses: Callable[[np.random.Generator], Iterator[Tensor]],
    steps: int,
    seed: int,
    checkpoint: Path | None,
    description: str,
) -> None:
    """`checkpoint` must be named after everything that the run depends on."""
    torch.set_flush_denormal(True)
    rates = [optimiser.param_groups[0]["lr"] for optimiser in optimisers]
    done = _resume(checkpoint, network, optimisers) if checkpoint and checkpoint.exists() else 0
    network.train()
    for step in track(range(done, steps), description):
        if step % _ROUND == 0:
            # Each round has its own seed, so a resumed run draws what an unbroken one would.
            random = np.random.default_rng([seed, step])
            torch.manual_seed(int(random.integers(1 << 31)))
            source = losses(random)
        pace = min((step + 1) / (0.03 * steps + 1), 1.0, 1.4 * (1 - step / steps))
        for optimiser, rate in zip(optimisers, rates, strict=True):
            optimiser.param_groups[0]["lr"] = rate * pace
            optimiser.zero_grad()
        next(source).backward()
        dense = [each for each in network.parameters() if each.grad is not None and not each.grad.is_sparse]
        torch.nn.utils.clip_grad_norm_(dense, 2.0)
        for optimiser in optimisers:
            optimiser.step()
        if checkpoint and ((step + 1) % _ROUND == 0 or step + 1 == steps):
            _save(checkpoint, network, optimisers, step + 1)
    network.eval()
