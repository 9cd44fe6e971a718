# torch.cpu: sort of int32 [32768], out strides [2]
# Fails (mismatch) with PyTorch 2.16.0+cu132, and prints "ok" once it is fixed.
import torch

keys = [0] * 32768
storage = torch.tensor(keys, dtype=torch.int32)
x = storage
values_storage = torch.tensor([99] * 65535, dtype=torch.int32)
values = values_storage.as_strided((32768,), (2,), 0)
line = x.reshape(-1).tolist()
values, indices = torch.sort(x, dim=-1, out=(values, x.new_empty(0, dtype=torch.long)))

def difference(got, expected):
    at = next((i for i, key in enumerate(got) if repr(key) != repr(expected[i])), 0)
    return f"from position {at}, {got[at:at + 8]} is not {expected[at:at + 8]}"

got = values_storage.reshape(-1).tolist()[0::2][:32768]
exact = int
got, expected = sorted(got, key=exact), sorted(line, key=exact)
assert list(map(exact, got)) == list(map(exact, expected)), f"other keys: {difference(got, expected)}"
print("ok")
