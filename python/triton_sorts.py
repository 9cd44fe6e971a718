"""triton.language's sort and topk, on blocks of one row and of two."""

from __future__ import annotations

from .adapter import has_parameter
from .terms import Declaration, Feature, Form, Op, Sizes, Term, Unpromised
from .torch_sorts import Sorts as TorchSorts

KERNEL = """

@triton.jit
def kernel(keys, out, rows, ROWS: tl.constexpr, N: tl.constexpr, K: tl.constexpr,
           CALL: tl.constexpr):
    row = tl.program_id(0).to(tl.int64) * ROWS + tl.arange(0, ROWS)[:, None]
    x = tl.load(keys + row * N + tl.arange(0, N)[None, :], row < rows)
    if CALL == "ascending":
        x = tl.sort(x)
    elif CALL == "descending":
        x = tl.sort(x, descending=True)
    elif CALL == "largest":
        x = tl.topk(x, K)
    else:
        x = tl.topk(x, K, descending=False)
    tl.store(out + row * K + tl.arange(0, K)[None, :], x, row < rows)
"""
DTYPES = ("int8", "uint8", "int16", "int32", "int64", "float16", "bfloat16", "float32", "float64")


class Sorts(TorchSorts):
    install = "pip install torch triton"

    def imports(self) -> str:
        return f"import torch\nimport triton\nimport triton.language as tl\n{KERNEL}"

    def declare(self) -> Declaration:
        topk = getattr(self.names["tl"], "topk", None)
        has_smallest = topk is not None and has_parameter(topk.fn, "descending")
        return Declaration(
            library=f"Triton {self.names['triton'].__version__}",
            dtypes=DTYPES,
            ops=[Op.SORT] + [Op.TOPK] * (topk is not None),
            accepts=Feature.DESCENDING | Feature.BATCHED | Feature.NAN | Feature.ALTERNATE,
            lacks={Op.TOPK: Feature.BAD_K},
            needs={Op.TOPK: Feature.DESCENDING * (not has_smallest)},
            keys_only_ops=[Op.TOPK],
            # A block's sizes are powers of two, and a longer one is slow to compile.
            sizes={
                "length": Sizes(2, 1024, power_of_two=1),
                "lines": Sizes(1),
                "k": Sizes(2, power_of_two=1),
            },
            max_rank=2,
            terms=Term.MAY_REWRITE_NAN,
            order_source="the docs of triton.language.sort and topk",
            stability_source="they promise none",
            memory_source="a kernel writes only where it stores",
            unpromised=Unpromised.NAN | Unpromised.NAN_END | Unpromised.KEY_BITS,
            unpromised_source="The docs mention neither NaN nor the sign of zero",
            compiles=True,
        )

    def cpu_form(self) -> None:
        """It has none."""

    def spell_call(self, form: Form) -> str:
        names = ("smallest", "largest") if form.op == Op.TOPK else ("ascending", "descending")
        block = 2 if form.alternate else 1
        return (
            f"n, kept = x.shape[-1], {'{k}' if form.op == Op.TOPK else 'x.shape[-1]'}\n"
            "values, rows = x.new_empty((*x.shape[:-1], kept)), x.numel() // n\n"
            f"kernel[(triton.cdiv(rows, {block}),)]"
            f'(x, values, rows, {block}, n, kept, "{names[form.descending]}")'
        )
