"""What a step type says about itself: its settings, its outputs and where it can lead.

`schemas/steps.json` is generated from these records, for editors. A bound or a list of
options binds a graph only where the type's `check` says so.

A `when` is a condition on the step's config, in the notation of spec/step-settings.md.
"""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Final, Literal

from hornbook_kernel.values import MISSING, Map, Value


@dataclass(frozen=True)
class Setting:
    """A setting that is read as written. `default` is what a run uses in its absence."""

    key: str
    label: str
    tip: str
    _: KW_ONLY
    widget: str = "text"
    templated: bool = False
    default: Value = MISSING
    default_when: tuple[Map, Value] | None = None
    when: Map | None = None


@dataclass(frozen=True, kw_only=True)
class Templated(Setting):
    """A setting whose placeholders are filled in."""

    widget: str = "textarea"
    templated: bool = True


@dataclass(frozen=True, kw_only=True)
class Switch(Setting):
    widget: str = "boolean"


@dataclass(frozen=True)
class Choice(Setting):
    options: tuple[str, ...]
    _: KW_ONLY
    widget: str = "select"


@dataclass(frozen=True)
class Number(Setting):
    least: float
    most: float | None = None
    _: KW_ONLY
    widget: str = "number"


@dataclass(frozen=True)
class Whole(Number):
    """A number with no fraction."""


@dataclass(frozen=True)
class Output:
    """Something that later steps can read as `<step id>.<path>`."""

    path: str
    type: Literal["string", "number", "boolean", "list", "any"]
    label: str
    when: Map | None = None


@dataclass(frozen=True)
class Flow:
    """How a step is wired onward. `keys` are its branch names, where they are fixed."""

    kind: Literal["next", "branches", "routes", "paths", "tools", "terminal", "none"]
    keys: tuple[str, ...] = ()


@dataclass(frozen=True)
class Part:
    """A panel that an editor supplies itself, for settings that no one widget holds."""

    id: str
    level: str = "setup"
    after: str | None = None


@dataclass(frozen=True)
class Manifest:
    """One step type.

    Settings come in four levels, from those every author fills in to those few do.
    `sentence` describes a configured step: a piece that names a `{setting}` is shown only
    when that is set. `starter` is the config of a new step, and `cannot_run_alone` the
    reason why the step means nothing outside a graph.
    """

    type: str
    label: str
    category: Literal["start", "ai", "logic", "knowledge", "tools", "safety", "annotate"]
    _: KW_ONLY
    summary: str
    use: str
    sentence: tuple[str, ...]
    flow: Flow = Flow("next")
    calls_model: Literal["always", "some"] | None = None
    cannot_run_alone: str | None = None
    setup: tuple[Setting, ...] = ()
    option: tuple[Setting, ...] = ()
    recovery: tuple[Setting, ...] = ()
    advanced: tuple[Setting, ...] = ()
    parts: tuple[Part, ...] = ()
    outputs: tuple[Output, ...] = ()
    starter: Map = field(default_factory=dict)

    @property
    def levels(self) -> Mapping[str, tuple[Setting, ...]]:
        return {
            "setup": self.setup,
            "option": self.option,
            "recovery": self.recovery,
            "advanced": self.advanced,
        }

    def setting(self, key: str) -> Setting:
        return {setting.key: setting for level in self.levels.values() for setting in level}[key]


# Settings that several types share.

_EFFORTS: Final = ("minimal", "low", "medium", "high")

MODEL: Final = Setting("model", "Model", "The model that this step calls.", widget="model")
CONTEXT: Final = Switch(
    "includeContext", "Context", "Show the model the run's context, less the key.", default=False
)


def history_switch(*, default: bool, when: Map | None = None) -> Switch:
    tip = "Show the model the conversation so far."
    return Switch("includeHistory", "History", tip, default=default, when=when)


def message_setting(key: str) -> Templated:
    return Templated(key, "Message", "What the step works on, if not the learner's message.")


def model_parameters(
    prefix: str = "params.", whose: str = "Model", temperature: Value = MISSING
) -> tuple[Setting, ...]:
    """The five parameters of a chat call, each key starting with `prefix`."""
    rows = (
        Number("temperature", "temperature", "Higher varies more.", 0, 2, default=temperature),
        Number("top_p", "top-p", "The share of likely tokens to sample from.", 0, 1),
        Whole("max_tokens", "token limit", "The most tokens it may write.", 1),
        Whole("max_completion_tokens", "total token limit", "Counts reasoning too.", 1),
        Choice("reasoning_effort", "effort", "How long it reasons before writing.", _EFFORTS),
    )
    return tuple(replace(row, key=prefix + row.key, label=f"{whose} {row.label}") for row in rows)
