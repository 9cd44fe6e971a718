# torch.cuda: stable argsort of float64 [2]
# Fails (divergence) with PyTorch 2.11.0+cu130, and prints "ok" once it is fixed.
import torch

bits = [0x7ff8000000000005, 0x7ff8000000000000]  # NaN, NaN
storage = torch.tensor([b - (b >> 63 << 64) for b in bits], dtype=torch.int64, device="cuda").view(torch.float64)
x = storage
line = x.reshape(-1).tolist()
indices = torch.argsort(x, dim=-1, stable=True)

picked = indices.reshape(-1).tolist()
got = [line[i] for i in picked]
rank = lambda key: (0, key) if key == key else (1, 0)  # NaN goes last
expected = sorted(line, key=rank)
assert list(map(rank, got)) == list(map(rank, expected)), f"{got} is not {expected}"
order = sorted(range(len(line)), key=lambda i: rank(line[i]))
assert picked == order, f"ties moved: {picked} is not {order}"
print("ok")
