# torch.cpu: sort of uint16 [32768]
# Fails (divergence) with PyTorch 2.13.0, and prints "ok" once it is fixed.
import torch

keys = [0] * 32768
storage = torch.tensor(keys, dtype=torch.uint16)
x = storage
values, indices = torch.sort(x, dim=-1)
values.reshape(-1).tolist()  # waits for the work
print("ok")
