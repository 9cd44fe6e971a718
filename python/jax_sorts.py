"""jax.numpy's sorts, partitions and top_k, and jax.lax's sort_key_val and top_k."""

from __future__ import annotations

import os
from pathlib import Path

from . import compile_cache
from .adapter import Adapter, Module, Tensor, has_parameter, spell_several_keys
from .terms import (
    DTYPES,
    HELD_AS,
    Declaration,
    Feature,
    Form,
    Op,
    Term,
    UnavailableError,
    Unpromised,
    UnsupportedError,
)


class Sorts(Adapter):
    install = "pip install jax"
    dense = True
    int32_limits = ("top_k returns int32 indices",)  # _src/lax/lax.py

    def imports(self) -> str:
        return (
            "import jax\nimport jax.numpy as jnp\nimport numpy as np\n"
            'jax.config.update("jax_enable_x64", True)'
        )

    @property
    def jax(self) -> Module:
        return self.names["jax"]

    @property
    def _has_flags(self) -> bool:
        """Until sort and argsort had these, they were always stable and ascending."""
        return has_parameter(self.jax.numpy.sort, "descending")

    def declare(self) -> Declaration:
        # Early releases have a stub that takes anything and raises.
        partition = getattr(self.jax.numpy, "partition", None)
        has_partition = partition is not None and has_parameter(partition, "kth")
        partitions = (Op.PARTITION, Op.ARGPARTITION) * has_partition
        top_k = self.jax.lax.top_k
        has_flag = has_parameter(top_k, "is_stable")
        top_ks = (Op.TOPK, *[Op.TOPK_UNSORTED] * has_flag)
        backwards = Feature.DESCENDING * (not self._has_flags)
        axes = Feature.INNER_AXIS | Feature.BAD_AXIS
        has_smallest = hasattr(self.jax.numpy, "top_k")
        return Declaration(
            library=f"JAX {self.jax.__version__}",
            dtypes=[
                dtype for dtype in DTYPES if hasattr(self.jax.numpy, dtype.replace("bool", "bool_"))
            ],
            ops=(Op.SORT, Op.ARGSORT, Op.BOTH, *top_ks, *partitions),
            accepts=(Feature.DESCENDING | Feature.STABLE | Feature.BATCHED | Feature.INNER_AXIS)
            | (Feature.BAD_AXIS | Feature.NAN | Feature.ALTERNATE | Feature.SEVERAL_KEYS)
            | (Feature.COMPILE | Feature.VMAP),
            lacks={
                Op.SORT: backwards | Feature.SEVERAL_KEYS,
                Op.ARGSORT: backwards,
                **dict.fromkeys(partitions, Feature.SEVERAL_KEYS | Feature.ALTERNATE),
                Op.BOTH: Feature.DESCENDING,
                **dict.fromkeys(
                    top_ks, Feature.SEVERAL_KEYS | axes * (not has_parameter(top_k, "axis"))
                ),
            },
            needs=dict.fromkeys(top_ks, Feature.DESCENDING * (not has_smallest)),
            terms=Term.MAY_REWRITE_NAN,
            by_bits_ops=(*top_ks, *partitions),
            open_nan_ops=top_ks,
            stable_ops=[Op.TOPK] * (has_flag or "lower-index" in (top_k.__doc__ or "")),
            order_source="jax.lax.sort: -0.0 and 0.0 are equivalent, and NaNs go to the end; "
            "jnp.sort: or first, when descending. jnp.partition and argpartition: those with the "
            "sign bit go first. jax.lax.top_k and jnp.top_k: the k largest or smallest",
            stability_source="jnp.sort and jnp.argsort, parameter stable; jax.lax.sort, "
            "is_stable, which takes -0.0 and 0.0 for equivalent; jax.lax.top_k: equal elements "
            "keep their order",
            memory_source="The Sharp Bits, In-place updates: arrays are immutable",
            unpromised=Unpromised.SUBNORMALS | Unpromised.KEY_BITS,
            unpromised_source="The Sharp Bits, Miscellaneous divergences from NumPy: operations "
            "flush subnormals to zero on some backends. The docs take -0.0 and 0.0 for "
            "equivalent, and do not say that each keeps its sign. Those of lax.top_k and "
            "jnp.top_k do not place NaN, which XLA's TopK orders by its sign",
            compiles=True,
        )

    def spell_setup(self) -> str:
        return "" if self.gpu else 'jax.config.update("jax_platforms", "cpu")'

    def open(self) -> str:
        self.set_up()
        if not self.gpu:
            return "CPU"
        # Or else the first executor takes three quarters of the GPU's memory.
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        try:
            return str(self.jax.devices("gpu")[0].device_kind)
        except RuntimeError as error:
            missing = f"JAX {self.jax.__version__} finds no GPU"
            absent = "Unknown backend" in str(error)
            cause = "it needs pip install 'jax[cuda13]', and a driver" if absent else error
            raise UnavailableError(f"{missing}: {cause}") from error

    def keep_compiled(self, folder: Path) -> None:
        options = self.jax.config.values
        kept = compile_cache.folder_for(folder, ("jaxlib/*.so", "jax_plugins/*/*.so"))
        if kept and options.get("jax_compilation_cache_dir", "set") is None:
            self.jax.config.update("jax_compilation_cache_dir", str(kept))
            self.jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)

    def spell_transform(self, transform: Feature) -> str:
        mapped = "jax.vmap(call, {mapped}, {mapped})"
        return "jax.jit(call)" if transform == Feature.COMPILE else f"jax.jit({mapped})"

    def spell_call(self, form: Form) -> str:
        name = form.op.name.lower()
        result = "values" if form.has_values else "indices"
        if form.op in (Op.TOPK, Op.TOPK_UNSORTED):
            return f"values, indices = {self._spell_top_k(form)}"
        if form.op in (Op.PARTITION, Op.ARGPARTITION):
            return f"{result} = jnp.{name}(x, {{k}}, axis={{axis}})"
        split = spell_several_keys("np.asarray(x)", form.dtype)
        if form.op == Op.ARGSORT and form.several_keys:
            if form.descending:
                raise UnsupportedError
            return split + "indices = jnp.lexsort(columns, axis={axis})"
        if form.op == Op.ARGSORT and form.alternate and not form.descending:
            return "indices = jnp.lexsort([x], axis={axis})"
        if form.op == Op.BOTH:
            places = (
                'width = "int32" if x.size < 2**31 else "int64"\n'
                "places = np.indices(x.shape, width, sparse=True)[{axis} % x.ndim]\n"
                "places = np.broadcast_to(places, x.shape)\n"
            )
            rest = f"{{axis}}, is_stable={form.stable}"
            if form.several_keys:
                call = (
                    f"jax.lax.sort((*columns[::-1], x, places), {rest}, num_keys=len(columns))[-2:]"
                )
                return f"{places}{split}values, indices = {call}"
            return f"{places}values, indices = jax.lax.sort_key_val(x, places, {rest})"
        flags = f", stable={form.stable}" + ", descending=True" * form.descending
        return f"{result} = jnp.{name}(x, axis={{axis}}{flags * self._has_flags})"

    def _spell_top_k(self, form: Form) -> str:
        loose = form.op == Op.TOPK_UNSORTED
        if not form.descending:
            flags = 'mode="smallest"' + ", sorted=False" * loose
            return f"jnp.top_k(x, {{k}}, axis={{axis}}, {flags})"
        if has_parameter(self.jax.lax.top_k, "axis"):
            return f"jax.lax.top_k(x, {{k}}, axis={{axis}}{', is_stable=False' * loose})"
        return "jax.lax.top_k(x, {k})"

    def spell_upload(self, array: str, dtype: str) -> str:
        array += f".view(jnp.{dtype})" * (dtype in HELD_AS)
        return f'jax.device_put({array}, jax.devices("{"gpu" if self.gpu else "cpu"}")[0])'

    def on_gpu(self, tensor: Tensor) -> bool:
        return all(device.platform != "cpu" for device in tensor.devices())
