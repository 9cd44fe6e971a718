# torch.cpu: kthvalue of int32 [1], k 2
# Fails (mismatch) with PyTorch 1.10.0, and prints "ok" once it is fixed.
import torch

keys = [1]
storage = torch.tensor(keys, dtype=torch.int32)
x = storage
try:
    values, indices = torch.kthvalue(x, 2, dim=-1, keepdim=True)
except Exception:
    pass
else:
    raise AssertionError("the k was not refused")
print("ok")
