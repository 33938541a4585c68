"""What the taggers that are PyTorch models share."""

from typing import Any

import torch

from slender_tasks.backends.base import Tagger


class Encoder(Tagger):
    def __init__(self, pretrained: str, device: str | None) -> None:
        is_absent = str(device).startswith("cuda") and not torch.cuda.is_available()
        self.pretrained, self.device = pretrained, torch.device("cpu" if is_absent or not device else device)

    @property
    def hardware(self) -> str:
        return hardware_of(self.device, super().hardware)


def hardware_of(device: Any, processor: str) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return processor + ("" if device.type == "cpu" else f", {device.type}")
