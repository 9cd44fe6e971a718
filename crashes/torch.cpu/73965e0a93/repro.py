# torch.cpu: sort of int32 [32768]
# Fails (crash) with PyTorch 2.1.0.post103, and prints "ok" once it is fixed.
import torch
import atexit, os
atexit.register(os.abort)  # a library must not exit

keys = [2147483647] * 32768
storage = torch.tensor(keys, dtype=torch.int32)
x = storage
values, indices = torch.sort(x, dim=-1)
values.reshape(-1).tolist()  # waits for the work
atexit.unregister(os.abort)
print("ok")
