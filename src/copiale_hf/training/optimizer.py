"""Muon (Jordan et al. 2024) for hidden weights, AdamW for the rest, as one optimizer.

torch's own Muon takes neither convolutions nor a second kind of parameter.
"""

from typing import Any

import torch
from torch import Tensor, nn

MOMENTUM = 0.93
_NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)
_SMALLEST_SIDE = 32


class MuonWithAdamW(torch.optim.AdamW):
    def __init__(self, model: nn.Module, lr: float, weight_decay: float, dtype: torch.dtype) -> None:
        """`dtype` is the precision that updates are orthogonalised in."""
        self.dtype = dtype
        hidden: list[Any] = []
        others: list[Any] = []
        for name, weight in model.named_parameters():
            is_matrix = weight.ndim > 1 and min(len(weight), weight[0].numel()) >= _SMALLEST_SIDE
            (hidden if is_matrix and "embedding" not in name and "classifier" not in name else others).append(weight)
        groups = [{"params": others, "weight_decay": 0.0}, {"params": hidden, "weight_decay": weight_decay}]
        super().__init__(groups, lr=lr, betas=(0.9, 0.98))

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        group = self.param_groups[1]
        for weight in group["params"]:
            if weight.grad is None:
                continue
            state = self.state[weight]
            if not state:
                state.update(step=torch.tensor(0.0), momentum=torch.zeros_like(weight))
            direction = weight.grad.lerp(state["momentum"].lerp_(weight.grad, 1 - MOMENTUM), MOMENTUM).flatten(1)
            # Sized like an AdamW update, so that both share one learning rate.
            size = 0.2 * max(direction.shape) ** 0.5
            weight.mul_(1 - group["lr"] * group["weight_decay"])
            weight.add_(_orthogonalize(direction.to(self.dtype)).view(weight.shape), alpha=-group["lr"] * size)
            weight.grad = None
        super().step()


def _orthogonalize(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalize(matrix.T).T.contiguous()
    linear, cubic, quintic = _NEWTON_SCHULZ
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), matrix, beta=linear)
    return matrix
