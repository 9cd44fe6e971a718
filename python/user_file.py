"""The user's own sort, topk or other selection. See docs/adding-a-target.md."""

from __future__ import annotations

import difflib
import inspect
import re
import traceback
from pathlib import Path
from typing import Any, Iterable

from . import loader, unused
from .adapter import FRAMEWORKS, Adapter, adapter_for
from .terms import (
    DTYPES,
    GIVES_FEWER,
    TOPKS,
    USUAL_DTYPES,
    BadFileError,
    Declaration,
    Feature,
    Form,
    NanOrder,
    Op,
    Term,
    UnavailableError,
)
from .user_functions import ROW_PARAMETERS, functions_of, parameter_names
from .user_sizes import sizes_of, whole

CALLS = Feature.DESCENDING | Feature.STABLE | Feature.SCALAR | Feature.BATCHED | Feature.NAN
AXES = Feature.INNER_AXIS | Feature.BAD_AXIS
LAYOUTS = Feature.STRIDED | Feature.NEGATIVE_STRIDES
FEATURES = {name.lower(): flag for name, flag in Feature.__members__.items()}
SELECTION_WORDS = ("smallest", "largest", "sorted", "unsorted", "bad_k")
CONTRACT_WORDS: dict[str, int] = {
    **{f"nan_{order.name.lower()}": order for order in NanOrder},
    **{name.lower(): term for name, term in Term.__members__.items()},
}


def frameworks_in(path: Path) -> list[Adapter]:
    """Those that the file seems to use, and that may be imported ahead of it."""
    text = path.read_text(errors="replace")
    if re.search(r"\benviron\b", text):
        return []  # It may set what a framework reads as it is imported.
    words = {"numpy", *re.findall(r"^(?:import|from) +(\w+)", text, re.MULTILINE)}
    words.update(re.findall(r"^FRAMEWORK *= *.([\w.]+)", text, re.MULTILINE))
    named = [name for name in FRAMEWORKS if name in words - {"triton"}]
    # Of the others, only PyTorch's imports leave the choice of device open.
    return [adapter_for(name) for name in named + ["torch.cpu"] * ("torch" in words)]


class UserFile(Adapter):
    """Mixed in before the adapter of the file's framework, which still moves the tensors."""

    path: Path
    settings: dict[str, Any]
    functions: list[str]  # those of the settings that are called

    def promises(self, dtype: str) -> bool:
        return "DTYPES" in self.settings

    def may_lack(self, error: Exception) -> bool:
        """Any other error may be a slip, so the user is asked to declare the dtypes."""
        return self.declines(error)

    def declines(self, error: Exception) -> bool:
        return isinstance(error, NotImplementedError)

    def refuses(self, error: Exception, features: int) -> bool:
        """Libraries differ on whether a scalar can be sorted, so any clean error will do."""
        return bool(features & Feature.SCALAR)

    def imports(self) -> str:
        """For a reproducer, which has set `target`. The order is that in which we import."""
        names = "".join(f"\n{name} = module.{name}" for name in self.functions)
        loading = f"\n\n{inspect.getsource(loader.load)}\n\nmodule = load(target){names}"
        steps = [super().imports(), f"import importlib.machinery\nimport importlib.util\n{loading}"]
        return "\n".join(steps if frameworks_in(self.path) else reversed(steps))

    def start(self) -> None:
        framework = adapter_for(self.settings.get("FRAMEWORK", "numpy"))
        framework.start()
        self.names = {**framework.names, **{name: self.settings[name] for name in self.functions}}

    def is_limited_dtype(self, error: Exception, dtype: str) -> bool:
        return False

    def cpu_form(self) -> Adapter | None:
        return None

    def _choices(self, setting: str, allowed: Iterable[str]) -> list[str]:
        given = self.settings.get(setting, ())
        items = [given] if isinstance(given, str) or not isinstance(given, Iterable) else given
        # A framework's own dtype, such as np.float32 or torch.float32, serves as its name.
        words = [str(getattr(item, "__name__", item)).rpartition(".")[2] for item in items]
        for word in words:
            _require_among(self.path, setting, word, list(allowed))
        return words

    def _ops(self, lacks: list[str]) -> list[Op]:
        ops = {
            "sort": [Op.BOTH if self.settings.get("INDICES", True) else Op.SORT],
            "topk": [Op.TOPK] * ("sorted" not in lacks)
            + [Op.TOPK_UNSORTED] * ("unsorted" not in lacks),
        }
        for both in ("sorted", "unsorted"), ("smallest", "largest"):
            if set(both) <= set(lacks):
                raise BadFileError(f"{self.path}: LACKS has both {' and '.join(both)}")
        return [op for name in self.functions for op in ops.get(name) or [Op[name.upper()]]]

    @property
    def _padding(self) -> object:
        return self.settings.get("PADDING") if "topk" in self.functions else None

    def _row_features(self) -> int:
        wanted = self.row_parameters
        if wanted == ["starts"]:
            raise BadFileError(f"{self.path}: topk takes starts, so it must take lengths too")
        padded = Feature.SHORT_ROWS * (self._padding is not None)
        return padded + sum(FEATURES[f"row_{name}"] for name in wanted)

    @property
    def row_parameters(self) -> list[str]:
        names = parameter_names(self.settings["topk"]) if "topk" in self.functions else []
        return [name for name in ROW_PARAMETERS if name in names]

    def declare(self) -> Declaration:
        offered = super().declare()
        accepts = int(CALLS | AXES | (offered.accepts & LAYOUTS)) | self._row_features()
        allowed = [name for name, flag in FEATURES.items() if flag & (CALLS | AXES | LAYOUTS)]
        lacks = self._choices("LACKS", [*allowed, *SELECTION_WORDS])
        lacking = sum({FEATURES[word] for word in lacks if word in FEATURES})
        ops = self._ops(lacks)
        # A direction is one flag, which a sort and a topk call by different names.
        descending = int(Feature.DESCENDING)
        of_topks = lacking & ~descending | descending * ("largest" in lacks)
        accepts &= ~(lacking & (of_topks if "topk" in self.functions else lacking))
        words = [CONTRACT_WORDS[word] for word in self._choices("CONTRACT", CONTRACT_WORDS)]
        orders = {word for word in words if isinstance(word, NanOrder)}
        if len(orders) > 1:
            raise BadFileError(f"{self.path}: CONTRACT names more than one order for NaN")
        for flag in ("INDICES", "COMPILES"):
            if self.settings.get(flag, True) not in (True, False):
                raise BadFileError(f"{self.path}: {flag} is neither True nor False")
        usual = [dtype for dtype in offered.dtypes if dtype in USUAL_DTYPES]
        dtypes = self._choices("DTYPES", DTYPES) if "DTYPES" in self.settings else usual
        source = f"the contract that {self.path.name} declares, or else the default one"
        return Declaration(
            library=str(self.settings.get("LIBRARY", f"{self.path.name} on {offered.library}")),
            file=str(self.path),
            dtypes=dtypes,
            ops=ops,
            accepts=accepts,
            lacks={op: of_topks if op in TOPKS else lacking for op in ops},
            needs=dict.fromkeys(TOPKS, descending * ("smallest" in lacks)),
            keys_only_ops=() if self.settings.get("INDICES", True) else GIVES_FEWER,
            order_source=source,
            stability_source=source,
            memory_source=source,
            nan_order=orders.pop() if orders else NanOrder.GREATEST,
            terms=sum({word for word in words if isinstance(word, Term)}),
            sizes=sizes_of(self.path, self.settings.get("SIZES", {})),
            padding=whole(self.path, "PADDING", self._padding or 0, -(1 << 63)),
            max_rank=offered.max_rank,
            max_count=whole(self.path, "MAX_COUNT", self.settings.get("MAX_COUNT", 0)),
            compiles=bool(self.settings.get("COMPILES", offered.compiles)),
        )

    def spell_call(self, form: Form) -> str:
        if form.op in TOPKS:
            rows = "".join(f", {name}={name}" for name in self.row_parameters)
            call = f"topk(x, {{k}}, {{axis}}, {form.descending}, {form.op == Op.TOPK}{rows})"
        elif form.op in (Op.SORT, Op.BOTH):
            call = f"sort(x, {{axis}}, {form.descending}, {form.stable})"
        else:
            call = f"{form.op.name.lower()}(x, {{k}}, {{axis}})"
        # NumPy's results may be anything that it takes for an array, such as a list.
        is_numpy = self.settings.get("FRAMEWORK", "numpy") == "numpy"
        if form.has_values and form.has_indices and self.settings.get("INDICES", True):
            arrays = f"[None if part is None else np.asarray(part) for part in {call}]"
            return f"values, indices = {arrays if is_numpy else call}"
        first = "result[0] if isinstance(result, tuple) else result"
        name = "values" if form.has_values else "indices"
        return f"result = {call}\n{name} = {f'np.asarray({first})' if is_numpy else first}"


def _require_among(path: Path, setting: str, word: object, allowed: list[str]) -> None:
    if word not in allowed:
        near = difflib.get_close_matches(str(word), allowed, 1)
        hint = f"did you mean {near[0]!r}?" if near else f"it takes {', '.join(allowed)}"
        raise BadFileError(f"{path}: {setting} has no {word!r}; {hint}")


def load(path: Path) -> Adapter:
    try:
        settings = vars(loader.load(path))
    except ImportError as error:
        reason = f"{path}: {error}; install it, or name another interpreter with --python"
        raise UnavailableError(reason) from error
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f":{frame.lineno}" for frame in frames if frame.filename == str(path)]
        place = f"{path}{lines[-1] if lines else ''}"
        raise BadFileError(f"{place}: {type(error).__name__}: {error}") from error
    functions = functions_of(path, settings)
    if complaint := unused.complaint(path.read_bytes(), settings, functions):
        raise BadFileError(f"{path}:{complaint}")
    name = settings.get("FRAMEWORK", "numpy")
    _require_among(path, "FRAMEWORK", name, [name for name in FRAMEWORKS if name != "triton"])
    framework = adapter_for(name)
    mixed = type(
        "Sorts",
        (UserFile, type(framework)),
        {"path": path, "settings": settings, "functions": functions},
    )
    adapter: Adapter = mixed(framework.gpu)
    return adapter
