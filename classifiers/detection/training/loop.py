"""One training loop for both networks."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from classifiers.detection.lessons import Lesson
from classifiers.detection.outputs import METAPHOR, ROLE, ROLES, SOURCE, STAGE, TARGET
from classifiers.detection.pieces import batches, padded
from classifiers.vectors import Array

Inputs = tuple[Array, ...]
"""A sentence's arrays, a row for each piece. The last says which word a piece belongs to, or -1."""
Progress = Callable[[int, int], None]
_SHARES = ((STAGE, 0.6), (SOURCE, 0.3), (TARGET, 0.2))
_ROLE_SHARE = 0.5


def device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def _tensor(rows: Sequence[Array], fill: int = 0) -> Tensor:
    table = torch.from_numpy(padded(rows, fill))
    return (table.float() if table.is_floating_point() else table).to(device())


def forward(network: nn.Module, inputs: Sequence[Inputs]) -> tuple[Tensor, Tensor]:
    """The logits of each piece, and of each word: the mean of its pieces'."""
    *columns, owners = zip(*inputs, strict=True)
    lengths = torch.tensor([len(row) for row in owners], device=device())
    logits = network(*map(_tensor, columns), lengths)
    belongs = F.one_hot(_tensor(owners, -1) + 1)[..., 1:].transpose(1, 2).float()
    return logits, belongs @ logits / belongs.sum(2, keepdim=True).clamp(min=1)


def _loss(network: nn.Module, inputs: Sequence[Inputs], lessons: Sequence[Lesson]) -> Tensor:
    pieces, words = forward(network, inputs)
    wanted = _tensor([lesson.wanted for lesson in lessons])
    weights = _tensor([lesson.weights for lesson in lessons])
    loss = F.binary_cross_entropy_with_logits(
        words[..., METAPHOR], wanted[..., METAPHOR], weights, reduction="sum"
    )
    for columns, share in _SHARES:
        loss = loss - share * (wanted[..., columns] * words[..., columns].log_softmax(-1)).sum()
    roles = [np.zeros((len(own[-1]), len(ROLES)), np.float16) for own in inputs]
    for rows, own, lesson in zip(roles, inputs, lessons, strict=True):
        if lesson.roles is not None:
            inner, by_word = own[-1][1:-1], len(lesson.roles) == len(lesson.weights)
            rows[1:-1] = lesson.roles[inner] if by_word else lesson.roles
    return loss - _ROLE_SHARE * (_tensor(roles) * pieces[..., ROLE].log_softmax(-1)).sum()


def train(
    network: nn.Module,
    encode: Callable[[Lesson], Inputs],
    epochs: Sequence[Sequence[Lesson]],
    *,
    rate: float,
    size: int,
    seed: int = 0,
    progress: Progress = lambda done, total: None,
) -> None:
    """AdamW, with a rate that warms up and then falls in a line. `size`: pieces in a batch."""
    random = np.random.default_rng(seed)
    torch.manual_seed(seed)
    distinct = {id(lesson): lesson for lessons in epochs for lesson in lessons}
    encoded = {key: encode(lesson) for key, lesson in distinct.items()}
    steps: list[list[Lesson]] = []
    for lessons in epochs:
        lengths = [len(encoded[id(lesson)][-1]) for lesson in lessons]
        order = np.argsort(lengths * random.uniform(0.92, 1.08, len(lengths)))
        own = [[lessons[row] for row in rows] for rows in batches(lengths, size, order)]
        steps += [own[number] for number in random.permutation(len(own))]
    learned = [parameter for parameter in network.parameters() if parameter.requires_grad]
    network.to(device()).train()
    optimiser = torch.optim.AdamW(learned, rate, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    warm = 1 + len(steps) // 20
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / warm, 1.02 - step / len(steps))
    )
    for number, step in enumerate(steps, 1):
        loss = _loss(network, [encoded[id(lesson)] for lesson in step], step) / size
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(learned, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        progress(number, len(steps))
    network.eval()
