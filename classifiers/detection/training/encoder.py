"""A pretrained encoder with low-rank adapters (LoRA) and a head."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import AutoModel
from transformers.utils import logging

from classifiers.detection.bert import Adapter, fingerprint
from classifiers.detection.encoders import LAYERS
from classifiers.detection.glossary import HINTS
from classifiers.detection.outputs import METAPHOR, WIDTH
from classifiers.detection.pieces import HINT_SCALE
from classifiers.vectors import Array

RANK = 16
_HIDDEN = 256


class _Adapted(nn.Module):
    """A frozen linear map, plus `up @ down`."""

    def __init__(self, base: nn.Linear) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(torch.randn(RANK, base.in_features) / base.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(base.out_features, RANK))
        self.peaks = nn.Buffer(torch.zeros(base.in_features))
        """How large each input runs, which quantising needs."""

    def forward(self, x: Tensor) -> Tensor:
        if self.training:
            self.peaks.lerp_(x.detach()[0].abs().amax(0), 0.05)
        result: Tensor = self.base(x) + F.linear(F.linear(x, self.down), self.up)
        return result


class Encoder(nn.Module):
    """The head sees a piece in its context and out of it, which stands for its basic meaning."""

    def __init__(self, folder: Path, adapter: Adapter | None = None) -> None:
        super().__init__()
        torch.manual_seed(0)
        logging.set_verbosity_error()  # it would list the weights that are left out on purpose
        logging.disable_progress_bar()
        base = AutoModel.from_pretrained(
            folder,
            num_hidden_layers=LAYERS,
            add_pooling_layer=False,
            attention_probs_dropout_prob=0.0,
        ).requires_grad_(False)
        for name, module in list(base.encoder.named_modules()):
            if isinstance(module, nn.Linear):
                base.encoder.set_submodule(name, _Adapted(module))
        self.embeddings, self.encoder, size = base.embeddings, base.encoder, base.config.hidden_size
        self.in_context, self.alone = nn.Linear(size, _HIDDEN), nn.Linear(size, _HIDDEN)
        self.hinted = nn.Linear(HINTS, _HIDDEN, bias=False)
        nn.init.zeros_(self.hinted.weight)
        self.out = nn.Linear(2 * _HIDDEN, WIDTH)
        nn.init.constant_(self.out.bias[METAPHOR], -2)
        if adapter:
            own = {name: torch.tensor(value).float() for name, value in adapter.items()}
            self.load_state_dict(own, strict=False)

    def forward(self, ids: Tensor, hints: Tensor, lengths: Tensor) -> Tensor:
        places = torch.arange(ids.shape[1], device=ids.device)
        mask = torch.where(places < lengths[:, None], 0.0, -1e4)[:, None, None, :]
        states = self.encoder(self.embeddings(ids), attention_mask=mask)[0]
        basic = self.embeddings.word_embeddings(ids)
        here = self.in_context(states)
        alone = self.alone(F.layer_norm(basic, basic.shape[-1:])) + self.hinted(HINT_SCALE * hints)
        logits: Tensor = self.out(torch.cat([F.gelu(here + alone), here * alone.tanh()], -1))
        return logits

    def adapter(self) -> dict[str, Array]:
        learned: list[tuple[str, Tensor]] = [
            pair for pair in self.named_parameters() if pair[1].requires_grad
        ]
        learned += [(name, value) for name, value in self.named_buffers() if "peaks" in name]
        embeddings = self.embeddings.word_embeddings.weight.cpu().numpy()
        own = {name: value.detach().cpu().numpy().astype(np.float16) for name, value in learned}
        return own | {"encoder": fingerprint(embeddings)}
