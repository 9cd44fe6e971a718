# torch.cpu: sort of float32 [], axis -2
# Fails (mismatch) with PyTorch 1.7.1, and prints "ok" once it is fixed.
import torch

keys = [1.0]
storage = torch.tensor(keys, dtype=torch.float32)
x = storage.as_strided((), (), 0)
try:
    values, indices = torch.sort(x, dim=-2)
except Exception:
    pass
else:
    raise AssertionError("the axis was not refused")
print("ok")
