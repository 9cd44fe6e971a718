"""The user's own sort(x, axis, descending, stable). See docs/adding-a-target.md."""

from __future__ import annotations

import contextlib
import difflib
import inspect
import re
import traceback
from pathlib import Path
from typing import Any, Callable, Iterable

from . import loader, unused
from .adapter import FRAMEWORKS, Adapter, adapter_for
from .terms import DTYPES, Declaration, Feature, Form, NanOrder, Op, Term, UnavailableError

CALLS = Feature.DESCENDING | Feature.STABLE | Feature.SCALAR | Feature.BATCHED | Feature.NAN
AXES = Feature.INNER_AXIS | Feature.BAD_AXIS
LAYOUTS = Feature.STRIDED | Feature.NEGATIVE_STRIDES
FEATURES = {name.lower(): flag for name, flag in Feature.__members__.items()}
CONTRACT_WORDS: dict[str, int] = {
    **{f"nan_{order.name.lower()}": order for order in NanOrder},
    **{name.lower(): term for name, term in Term.__members__.items()},
}


class BadFileError(Exception):
    """The file is no target, for the reason given."""


def frameworks_in(path: Path) -> list[Adapter]:
    """Those that the file seems to use, and that may be imported ahead of it."""
    text = path.read_text(errors="replace")
    if re.search(r"\benviron\b", text):
        return []  # It may set what a framework reads as it is imported.
    words = {"numpy", *re.findall(r"^(?:import|from) +(\w+)", text, re.MULTILINE)}
    words.update(re.findall(r"^FRAMEWORK *= *.([\w.]+)", text, re.MULTILINE))
    named = [name for name in FRAMEWORKS if name in words]
    # Of the others, only PyTorch's imports leave the choice of device open.
    return [adapter_for(name) for name in named + ["torch.cpu"] * ("torch" in words)]


class UserFile(Adapter):
    """Mixed in before the adapter of the file's framework, which still moves the tensors."""

    path: Path
    settings: dict[str, Any]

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
        loading = f"\n\n{inspect.getsource(loader.load)}\n\nsort = load(target).sort"
        steps = [super().imports(), f"import importlib.machinery\nimport importlib.util\n{loading}"]
        return "\n".join(steps if frameworks_in(self.path) else reversed(steps))

    def start(self) -> None:
        framework = adapter_for(self.settings.get("FRAMEWORK", "numpy"))
        framework.start()
        self.names = {**framework.names, "sort": self.settings["sort"]}

    def is_patchy(self, error: Exception, dtype: str) -> bool:
        return False

    def twin(self) -> Adapter | None:
        return None

    def _choices(self, setting: str, allowed: Iterable[str]) -> list[str]:
        given = self.settings.get(setting, ())
        items = [given] if isinstance(given, str) or not isinstance(given, Iterable) else given
        # A framework's own dtype, such as np.float32 or torch.float32, serves as its name.
        words = [str(getattr(item, "__name__", item)).rpartition(".")[2] for item in items]
        for word in words:
            _require_among(self.path, setting, word, list(allowed))
        return words

    def declare(self) -> Declaration:
        offered = super().declare()
        accepts = int(CALLS | AXES | (offered.accepts & LAYOUTS))
        allowed = [name for name, flag in FEATURES.items() if flag & (CALLS | AXES | LAYOUTS)]
        for word in self._choices("LACKS", allowed):
            accepts &= ~int(FEATURES[word])
        words = [CONTRACT_WORDS[word] for word in self._choices("CONTRACT", CONTRACT_WORDS)]
        orders = {word for word in words if isinstance(word, NanOrder)}
        limit = self.settings.get("MAX_COUNT", 0)
        if len(orders) > 1:
            raise BadFileError(f"{self.path}: CONTRACT names more than one order for NaN")
        if not isinstance(limit, int) or limit < 0:
            raise BadFileError(f"{self.path}: MAX_COUNT is not a whole number")
        for flag in ("INDICES", "COMPILES"):
            if self.settings.get(flag, True) not in (True, False):
                raise BadFileError(f"{self.path}: {flag} is neither True nor False")
        dtypes = self._choices("DTYPES", DTYPES) if "DTYPES" in self.settings else offered.dtypes
        _require_parameters(self.path, self.settings["sort"])
        source = f"the contract that {self.path.name} declares, or else the default one"
        return Declaration(
            library=str(self.settings.get("LIBRARY", f"{self.path.name} on {offered.library}")),
            dtypes=dtypes,
            ops=[Op.BOTH if self.settings.get("INDICES", True) else Op.SORT],
            accepts=accepts,
            order_source=source,
            stability_source=source,
            memory_source=source,
            nan_order=orders.pop() if orders else NanOrder.GREATEST,
            terms=sum({word for word in words if isinstance(word, Term)}),
            max_rank=offered.max_rank,
            max_count=limit,
            compiles=bool(self.settings.get("COMPILES", offered.compiles)),
        )

    def spell_call(self, form: Form) -> str:
        call = f"sort(x, {{axis}}, {form.descending}, {form.stable})"
        # NumPy's results may be anything that it takes for an array, such as a list.
        is_numpy = self.settings.get("FRAMEWORK", "numpy") == "numpy"
        if form.has_indices:
            return f"values, indices = {f'map(np.asarray, {call})' if is_numpy else call}"
        first = "result[0] if isinstance(result, tuple) else result"
        return f"result = {call}\nvalues = {f'np.asarray({first})' if is_numpy else first}"


def _require_parameters(path: Path, sort: Callable[..., object]) -> None:
    with contextlib.suppress(ValueError):  # A compiled function may have no signature.
        try:
            inspect.signature(sort, follow_wrapped=False).bind(*range(4))
        except TypeError as error:
            wanted = "sort must take (x, axis, descending, stable)"
            raise BadFileError(f"{path}: {wanted}: {error}") from error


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
    if not callable(settings.get("sort")):
        raise BadFileError(f"{path}: defines no function sort(x, axis, descending, stable)")
    if complaint := unused.complaint(path.read_bytes(), settings):
        raise BadFileError(f"{path}:{complaint}")
    name = settings.get("FRAMEWORK", "numpy")
    _require_among(path, "FRAMEWORK", name, list(FRAMEWORKS))
    framework = adapter_for(name)
    mixed = type("Sorts", (UserFile, type(framework)), {"path": path, "settings": settings})
    adapter: Adapter = mixed(framework.gpu)
    return adapter
