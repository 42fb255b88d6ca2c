"""The modes of multiplying follow a model's present weights, and change neither them nor training."""

from contextlib import nullcontext

import pytest
import torch
from torch.nn.functional import scaled_dot_product_attention

from paralsw.models.arithmetic import (
    Bfloat16,
    HalfWeights,
    OneDnn,
    exact_arithmetic,
    half_weights,
    has_bfloat16,
    rounded_arithmetic,
)

CPU = torch.device("cpu")
pytestmark = pytest.mark.skipif(torch.backends.quantized.engine != "x86", reason="the modes are for x86")
needs_bfloat16 = pytest.mark.skipif(not has_bfloat16(CPU), reason="this processor lacks bfloat16")
MODES = [OneDnn, HalfWeights, pytest.param(Bfloat16, marks=needs_bfloat16)]


def noise(*shape):
    return torch.randn(*shape, generator=torch.Generator().manual_seed(0))


def expected(mode, rows, weight):
    """The product with the mode's roundings, and how far another order of sums may move it."""
    if mode is Bfloat16:
        return (rows.bfloat16().float() @ weight.bfloat16().float().T).bfloat16().float(), 2**-7
    return rows @ (weight.half().float() if mode is HalfWeights else weight).T, 0


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("shape", [(512,), (1, 512), (2, 3, 512), (0, 512)])
@torch.no_grad()
def test_a_mode_multiplies_by_the_present_weights(mode, shape):
    layer, rows = torch.nn.Linear(512, 512), noise(*shape) * 9
    for changed in (layer.weight, layer.weight, layer.weight.data):
        weight = changed.mul_(2).clone()
        with mode():
            found = layer(rows)
        product, tolerance = expected(mode, rows, weight)
        torch.testing.assert_close(found - layer.bias, product, atol=3e-4, rtol=tolerance)
        assert torch.equal(layer.weight, weight)
    assert mode is OneDnn or not rows.numel() or not torch.allclose(found, layer(rows), atol=1e-3)


@torch.no_grad()
def test_weights_beyond_half_precision_are_not_rounded():
    layer = torch.nn.Linear(512, 512)
    layer.weight[0, 0] = 1e6
    with HalfWeights():
        found = layer(noise(3, 512))
    assert torch.equal(found, layer(noise(3, 512)))


@pytest.mark.parametrize("mode", MODES)
def test_a_mode_leaves_training_alone(mode):
    layer = torch.nn.Linear(512, 512)
    with mode():
        layer(torch.ones(512)).sum().backward()
    assert torch.equal(layer.weight.grad, torch.ones(512, 512))


@torch.no_grad()
def test_an_arm_engine_gets_no_packing(monkeypatch):
    monkeypatch.setattr(torch.backends.quantized, "engine", "qnnpack")
    layer = torch.nn.Linear(512, 512)
    with half_weights():
        found = layer(noise(3, 512))
    assert torch.equal(found, layer(noise(3, 512)))


def test_padding_does_not_move_a_bit_of_attention_before_it_is_rounded():
    queries, keys, values = noise(3, 1, 4, 50, 64)
    with Bfloat16():
        alone = scaled_dot_product_attention(queries, keys[:, :, 13:], values[:, :, 13:])
        padded = scaled_dot_product_attention(queries, keys, values, attn_mask=(torch.arange(50) >= 13)[None])
    assert torch.equal(alone, padded) and alone.dtype == torch.float32


@pytest.mark.parametrize(
    ("name", "features", "exact", "rounded"),
    [
        ("AMD EPYC", ["avx2"], nullcontext, HalfWeights),
        ("AMD EPYC", ["avx2", "avx512_f", "avx512_bf16"], OneDnn, Bfloat16),
        ("Intel Xeon", ["avx2", "avx512_f"], nullcontext, HalfWeights),
        ("Intel Atom", [], nullcontext, nullcontext),
    ],
)
def test_the_processor_chooses_the_mode(monkeypatch, name, features, exact, rounded):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"cpu_name": name, **dict.fromkeys(features, True)})
    monkeypatch.setattr(torch.ops.mkldnn, "_is_mkldnn_bf16_supported", lambda: True)
    assert (type(exact_arithmetic(CPU)), type(rounded_arithmetic(CPU))) == (exact, rounded)
    assert {type(choose(torch.device("cuda"))) for choose in (exact_arithmetic, rounded_arithmetic)} == {nullcontext}
