"""A causal language model's mean loss per token, for many texts that start alike.

The texts form a tree of tokens, and each node is run once. A batch's new nodes go through the model as one sequence,
under a mask that shows each node its own ancestors, whose keys and values are cached. Nothing is padded.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
from transformers import DynamicCache

from ..models.checkpoints import Checkpoint

_MAX_TOKENS = 500
# GPT-2 keeps 74 kB for each.
_MOST_NODES = 3000


@dataclass(eq=False)
class _Node:
    token: int
    children: dict[int, "_Node"] = field(default_factory=dict)
    loss: float | None = None
    state: torch.Tensor | None = None  # (width,)
    memory: torch.Tensor | None = None  # (layers, keys and values, heads, head width)


class LogPerplexity:
    def __init__(self, checkpoint: Checkpoint):
        self.model, self.codec = checkpoint.model, checkpoint.codec
        self._start = checkpoint.tokenizer.bos_token_id
        if self._start is None:
            raise ValueError(f"{self.model.name_or_path} has no start token; use a GPT-2 checkpoint for fluency.")
        self.forget()

    def forget(self) -> None:
        self._root, self._size = _Node(self._start), 0

    def __call__(self, texts: Sequence[str]) -> list[float]:
        return [sum(losses) / max(1, len(losses)) for losses in self.token_losses(texts)]

    @torch.inference_mode()
    def token_losses(self, texts: Sequence[str]) -> list[list[float]]:
        if self._size > _MOST_NODES:
            self.forget()
        paths = [self._path(text) for text in texts]
        # A text's last token predicts nothing, so it is not run.
        self._run([path[:-1] for path in paths])
        self._predict(paths)
        return [[node.loss or 0.0 for node in path[1:]] for path in paths]

    def _path(self, text: str) -> list[_Node]:
        path = [self._root]
        for token in self.codec.encode(text)[:_MAX_TOKENS]:
            path.append(path[-1].children.setdefault(token, _Node(token)))
        return path

    def _run(self, paths: list[list[_Node]]) -> None:
        paths = [path for path in paths if path and path[-1].state is None]
        depths = {node: depth for path in paths for depth, node in enumerate(path)}
        old = {node: node.memory for node in depths if node.memory is not None}
        new = [node for node in depths if node not in old]
        if not new:
            return
        device, dtype = self.model.device, self.model.dtype
        columns = {node: column for column, node in enumerate([*old, *new])}
        mask = torch.full((len(columns), len(columns)), torch.finfo(dtype).min, dtype=dtype)
        for path in paths:
            own = torch.tensor([columns[node] for node in path])
            later, earlier = torch.tril_indices(len(path), len(path))
            mask[own[later], own[earlier]] = 0
        cache = DynamicCache()
        if old:
            for layer, (keys, values) in enumerate(torch.stack(list(old.values()), dim=-2)):
                cache.update(keys[None], values[None], layer)
        states = self.model.base_model(
            input_ids=torch.tensor([[node.token for node in new]], device=device),
            position_ids=torch.tensor([[depths[node] for node in new]], device=device),
            attention_mask=mask[None, None, len(old) :].to(device),
            cache=cache,
            use_cache=True,
        ).last_hidden_state[0]
        memory = torch.stack([torch.cat([layer.keys, layer.values])[:, :, len(old) :] for layer in cache.layers])
        for node, state, own_memory in zip(new, states, memory.unbind(-2), strict=True):
            node.state, node.memory = state, own_memory
        self._size += len(new)

    def _predict(self, paths: list[list[_Node]]) -> None:
        parents = {
            parent: parent.state
            for path in paths
            for parent, node in zip(path, path[1:], strict=False)
            if node.loss is None and parent.state is not None
        }
        if parents:
            logits = self.model.get_output_embeddings()(torch.stack(list(parents.values())))
            for parent, log_probs in zip(parents, logits.float().log_softmax(-1).cpu(), strict=True):
                for token, node in parent.children.items():
                    node.loss = -float(log_probs[token])
