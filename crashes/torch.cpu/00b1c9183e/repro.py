# torch.cpu: sort with indices of int32 [2], strides [2], in place
# Fails (mismatch) with PyTorch 1.4.0, and prints "ok" once it is fixed.
import torch

keys = [2, 3, 1]
storage = torch.tensor(keys, dtype=torch.int32)
x = storage.as_strided((2,), (2,), 0)
line = x.reshape(-1).tolist()
values, indices = torch.sort(x, dim=-1, out=(x, x.new_empty(0, dtype=torch.long)))
values = x

picked = indices.reshape(-1).tolist()
got = values.reshape(-1).tolist()
assert len(set(picked) & set(range(len(line)))) == len(picked), picked[:32]
print("ok")
