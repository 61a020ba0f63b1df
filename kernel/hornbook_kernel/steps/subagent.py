"""Sub-agent: run another agent and take its reply."""

from collections.abc import Iterator
from typing import Final

from hornbook_kernel.step_protocol import checks
from hornbook_kernel.step_protocol.manifest import Manifest, Output, Setting, message_setting
from hornbook_kernel.step_protocol.scope import Scope
from hornbook_kernel.step_protocol.step import Outcome, Step
from hornbook_kernel.step_protocol.step_type import StepType
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Map

MANIFEST: Final = Manifest(
    "subagent",
    "Sub-agent",
    "ai",
    summary="Pass a message to another agent and take its reply.",
    use="Share one specialist among several agents. It spends from this run's budgets.",
    sentence=("Runs another agent", " ({slug})", " on {input}"),
    calls_model="always",
    setup=(Setting("slug", "Agent", "The slug of the agent to run.", widget="agents"),),
    option=(message_setting("input"),),
    outputs=(
        Output("text", "string", "Its reply"),
        Output("attachments", "list", "What it attached"),
    ),
)


def check(config: Map) -> Iterator[str]:
    yield from checks.given(config, "slug")


def run(step: Step, scope: Scope) -> Task[Outcome]:
    slug, message = scope.text(step.setting("slug")), scope.text(step.setting("input", "{{input}}"))
    return Outcome((yield from scope.run.call_agent(scope, slug, message)), step.next)


STEP: Final = StepType(MANIFEST, check=check, run=run)
