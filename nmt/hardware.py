"""Choosing a device, and the fastest arithmetic that it has."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from ..core.errors import ExonymError

# Not cuDNN's, which compiles a kernel for every new shape of batch.
_ATTENTION_KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


def choose_device(name: str) -> torch.device:
    if name not in ("auto", "cpu", "cuda"):
        raise ExonymError(f'There is no device "{name}". Choose "auto", "cpu" or "cuda".')
    if name == "cuda" and not torch.cuda.is_available():
        raise ExonymError('The device is "cuda", but torch finds no GPU. Choose "cpu" or "auto".')
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")


def training_precision(device: torch.device) -> torch.dtype:
    """Return the type to train in: 16 bits only in hardware, since emulation is slower than float32."""
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    # torch has no public test for this in every version that we support.
    has_bfloat16 = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    return torch.bfloat16 if has_bfloat16() else torch.float32


def tokens_per_pass(device: torch.device) -> int:
    """Return the most tokens in one forward pass. Transformer base needs under a megabyte for each."""
    return torch.cuda.get_device_properties(device).total_memory >> 20 if device.type == "cuda" else 4096


def limit_kernel_caches() -> None:
    """Shrink oneDNN's caches. Call this before a process first multiplies in bfloat16 on a CPU.

    oneDNN keeps kernels for the last thousand shapes, and with batches of ever new shapes they fragment the
    heap: the `small` preset grew by a gigabyte in 150 steps.
    """
    for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(cache, "64")


@contextmanager
def computing_in(precision: torch.dtype, device: torch.device) -> Iterator[None]:
    with torch.autocast(device.type, precision, precision != torch.float32), sdpa_kernel(_ATTENTION_KERNELS):
        yield
