"""jax.numpy's sorts, partitions and top_k, and jax.lax's sort_key_val and top_k."""

from __future__ import annotations

import os

from .adapter import Adapter, Module, Tensor, has_parameter
from .terms import (
    DTYPES,
    Declaration,
    Feature,
    Form,
    Unpromised,
    Op,
    Term,
    UnavailableError,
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
        return Declaration(
            library=f"JAX {self.jax.__version__}",
            dtypes=DTYPES,
            ops=(Op.SORT, Op.ARGSORT, Op.BOTH, *top_ks, *partitions),
            accepts=(Feature.DESCENDING | Feature.STABLE | Feature.BATCHED | Feature.INNER_AXIS)
            | (Feature.BAD_AXIS | Feature.NAN | Feature.ALTERNATE),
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
            unpromised_source="The Sharp Bits, Miscellaneous divergences from NumPy: operations flush "
            "subnormals to zero on some backends. The docs take -0.0 and 0.0 for equivalent, and "
            "do not say that each keeps its sign. Those of lax.top_k and jnp.top_k do not place "
            "NaN, which XLA's TopK orders by its sign",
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

    def spell_call(self, form: Form) -> str:
        name = form.op.name.lower()
        result = "values" if form.has_values else "indices"
        if form.op in (Op.TOPK, Op.TOPK_UNSORTED):
            return f"values, indices = {self._spell_top_k(form)}"
        if form.op in (Op.PARTITION, Op.ARGPARTITION):
            return f"{result} = jnp.{name}(x, {{k}}, axis={{axis}})"
        if form.descending and (form.op == Op.BOTH or not self._has_flags):
            raise UnsupportedError
        if form.op == Op.ARGSORT and form.alternate and not form.descending:
            return "indices = jnp.lexsort([x], axis={axis})"
        if form.op == Op.BOTH:
            return (
                'width = "int32" if x.size < 2**31 else "int64"\n'
                "places = np.indices(x.shape, width, sparse=True)[{axis} % x.ndim]\n"
                "values, indices = jax.lax.sort_key_val(\n"
                f"    x, np.broadcast_to(places, x.shape), {{axis}}, is_stable={form.stable}\n)"
            )
        flags = f", stable={form.stable}" + ", descending=True" * form.descending
        return f"{result} = jnp.{name}(x, axis={{axis}}{flags * self._has_flags})"

    def _spell_top_k(self, form: Form) -> str:
        loose = form.op == Op.TOPK_UNSORTED
        if not form.descending:
            if not hasattr(self.jax.numpy, "top_k"):
                raise UnsupportedError
            flags = 'mode="smallest"' + ", sorted=False" * loose
            return f"jnp.top_k(x, {{k}}, axis={{axis}}, {flags})"
        if has_parameter(self.jax.lax.top_k, "axis"):
            return f"jax.lax.top_k(x, {{k}}, axis={{axis}}{', is_stable=False' * loose})"
        if form.uses(Feature.INNER_AXIS | Feature.BAD_AXIS):
            raise UnsupportedError
        return "jax.lax.top_k(x, {k})"

    def spell_upload(self, array: str, dtype: str) -> str:
        array += ".view(jnp.bfloat16)" * (dtype == "bfloat16")
        return f'jax.device_put({array}, jax.devices("{"gpu" if self.gpu else "cpu"}")[0])'

    def on_gpu(self, tensor: Tensor) -> bool:
        return all(device.platform != "cpu" for device in tensor.devices())
