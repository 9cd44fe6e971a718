# torch.cpu: kthvalue of int32 [0, 1], axis -1, k 1
# Fails (exception) with PyTorch 1.7.1, and prints "ok" once it is fixed.
import torch

keys = []
storage = torch.tensor(keys, dtype=torch.int32)
x = storage.as_strided((0, 1), (1, 1), 0)
values, indices = torch.kthvalue(x, 1, dim=-1, keepdim=True)
values.reshape(-1).tolist()  # waits for the work
print("ok")
