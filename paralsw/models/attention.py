"""Hide the words after the target from the decoder (equation 3 of the paper)."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from transformers import PreTrainedModel

# The name of a cross-attention module in each family of models.
_CROSS_ATTENTION = ("EncDecAttention", "encoder_attn")


@contextmanager
def restrict_cross_attention(
    model: PreTrainedModel, visible: Sequence[int], steps: Sequence[int] | None = None, layers: str = "last"
) -> Iterator[None]:
    """Within the block, let the decoder attend to the first `visible[i]` source tokens of input `i` only.

    It applies to `forward()` and `generate()` calls made by this thread. Inputs must be padded on the right, and may
    each be repeated the same number of times in a row.

    Args:
        model: A T5, BART or Marian-style model.
        visible: For each input, the number of source tokens up to the end of the target.
        steps: For each input, the one decoder position to restrict: the length of its prefix. By default, all.
        layers: "last" for the last decoder layer, as in the authors' program, or "all".
    """
    if layers not in ("last", "all"):
        raise ValueError(f"layers must be 'last' or 'all', got {layers!r}.")
    if min(visible, default=0) < 1:
        raise ValueError("Every input needs at least one visible source token.")
    modules = [module for name, module in model.named_modules() if name.rpartition(".")[2] in _CROSS_ATTENTION]
    if not modules:
        raise ValueError(f"Cannot find the cross-attention of {type(model).__name__}; use a T5, BART or Marian model.")
    thread = threading.get_ident()

    # Another thread calls it without `kwargs` if it is removed at that very moment.
    def hook(module: Any, args: tuple, kwargs: Any = None) -> tuple[tuple, dict[str, Any]] | None:
        if threading.get_ident() != thread:
            return None
        states = args[0] if args else kwargs["hidden_states"]
        # Self-attention has run already, so the cache counts the current tokens.
        seen = states.shape[1] if kwargs.get("cache") is None else kwargs["cache"].get_seq_length(module.layer_idx)
        source = kwargs["key_value_states" if "key_value_states" in kwargs else "encoder_hidden_states"]
        argument = "mask" if "mask" in kwargs else "attention_mask"
        hidden = _hidden_positions(states, source.shape[1], seen, visible, steps)
        return args, {**kwargs, argument: _merge(kwargs.get(argument), hidden, states.dtype)}

    with ExitStack() as stack:
        for module in modules[-1:] if layers == "last" else modules:
            stack.callback(module.register_forward_pre_hook(hook, with_kwargs=True).remove)
        yield


def _hidden_positions(
    states: torch.Tensor, source_length: int, seen: int, visible: Sequence[int], steps: Sequence[int] | None
) -> torch.Tensor:
    """A boolean mask of shape (rows, 1, decoder positions, source tokens)."""
    rows, length = states.shape[:2]

    def per_row(values: Sequence[int]) -> torch.Tensor:
        return torch.tensor(values, device=states.device).repeat_interleave(rows // len(values)).view(rows, 1, 1, 1)

    hidden = torch.arange(source_length, device=states.device) >= per_row(visible)
    if steps is None:
        return hidden.expand(-1, -1, length, -1)
    return hidden & (torch.arange(seen - length, seen, device=states.device)[:, None] == per_row(steps))


def _merge(mask: torch.Tensor | None, hidden: torch.Tensor, dtype: torch.dtype) -> torch.Tensor:
    if mask is None:
        mask = torch.zeros((), dtype=dtype, device=hidden.device)
    if mask.dtype == torch.bool:
        return mask & ~hidden
    return torch.where(hidden, torch.finfo(mask.dtype).min, mask)
