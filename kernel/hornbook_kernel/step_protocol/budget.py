"""What one run may spend: steps, model calls, tokens and time."""

from dataclasses import dataclass, field
from typing import Final

from hornbook_kernel.chat.completion import Usage
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.step_protocol.host import Host
from hornbook_kernel.values import Map, Value, is_number

_STEPS: Final = 50
_MODEL_CALLS: Final = 20
MOST_TOKENS: Final = 1_500_000
_SECONDS: Final = 300


def budget_exceeded(what: str) -> HornbookError:
    return HornbookError("agent_budget_exceeded", f"The run has used {what}.")


@dataclass(slots=True)
class Budget:
    started: int
    deadline: int
    most_calls: int = _MODEL_CALLS
    steps: int = 0
    """Those that have finished."""
    steps_started: int = 0
    calls: int = 0
    usage: Usage = field(default_factory=Usage)
    callers: "tuple[Budget, ...]" = ()
    """For a sub-agent, the budgets of the agents above it, nearest first."""

    @classmethod
    def for_run(cls, host: Host, run_limits: Map) -> "Budget":
        seconds = host.timeout_seconds or _limit(run_limits.get("timeout_seconds"), _SECONDS)
        most_calls = _limit(run_limits.get("max_model_calls"), _MODEL_CALLS)
        return cls(host.now, host.now + 1000 * seconds, most_calls)

    def for_sub_agent(self) -> "Budget":
        """Make a sub-agent's budget. Whatever it spends is charged to this one too."""
        return Budget(self.started, self.deadline, self.most_calls, callers=(self, *self.callers))

    @property
    def calls_left(self) -> int:
        """The model calls that may still be made.

        A sub-agent leaves one for each agent above it.
        """
        own = self.most_calls - self.calls
        return min([own, *(above.most_calls - above.calls - 1 for above in self.callers)])

    @property
    def tokens_left(self) -> int:
        usage = self._whole().usage
        return MOST_TOKENS - max(usage.total, usage.prompt + usage.completion)

    def check_steps(self) -> None:
        whole = self._whole()
        # A Parallel or For each step that leads into itself starts steps and finishes none.
        if whole.steps >= _STEPS or whole.steps_started - whole.steps >= _STEPS:
            raise budget_exceeded(f"all {_STEPS} of its steps")

    def start_step(self) -> None:
        self._whole().steps_started += 1

    def finish_step(self) -> None:
        for budget in (self, *self.callers):
            budget.steps += 1

    def check_time(self, now: int) -> None:
        if now >= self.deadline:
            raise budget_exceeded(f"all {(self.deadline - self.started) // 1000} of its seconds")

    def count_call(self) -> None:
        """Charge one model call before it is made, or raise if the budget is spent."""
        if self.calls_left <= 0:
            raise budget_exceeded(f"its model calls, of which it may make {self.most_calls}")
        if self.tokens_left <= 0:
            raise budget_exceeded(f"all {MOST_TOKENS:,} of its tokens")
        for budget in (self, *self.callers):
            budget.calls += 1

    def count_usage(self, usage: Usage) -> None:
        for budget in (self, *self.callers):
            budget.usage += usage

    def _whole(self) -> "Budget":
        return self.callers[-1] if self.callers else self


def _limit(value: Value, default: int) -> int:
    return int(value) if is_number(value) else default
