# torch.cuda: stable sort of float32 [2]
# Fails (divergence) with PyTorch 2.11.0+cu130, and prints "ok" once it is fixed.
import torch

bits = [0x3f800000, 0xffc00000]  # 1, NaN
storage = torch.tensor([b - (b >> 31 << 32) for b in bits], dtype=torch.int32, device="cuda").view(torch.float32)
x = storage
line = x.reshape(-1).tolist()
values, indices = torch.sort(x, dim=-1, stable=True)

got = values.reshape(-1).tolist()
on_gpu = got

storage = torch.tensor([b - (b >> 31 << 32) for b in bits], dtype=torch.int32).view(torch.float32)
x = storage
values, indices = torch.sort(x, dim=-1, stable=True)
got = values.reshape(-1).tolist()
same = all(a == b or (a != a and b != b) for a, b in zip(on_gpu, got))
assert same, f"{on_gpu} on the GPU, but {got} on the CPU"
print("ok")
