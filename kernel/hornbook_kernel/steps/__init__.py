"""The step types, a file for each: its manifest, its check and its run, side by side."""

from collections.abc import Mapping
from typing import Final

from hornbook_kernel.step_protocol.step import StepType
from hornbook_kernel.steps import (
    agent,
    ask,
    component,
    condition,
    each,
    guardrail,
    http,
    image,
    input,
    knowledge,
    llm,
    loop,
    memory,
    note,
    output,
    parallel,
    router,
    speech,
    state,
    subagent,
    transcribe,
    transform,
    vetting,
)

STEP_TYPES: Final[Mapping[str, StepType]] = {
    step.manifest.type: step
    for step in (
        input.STEP,
        output.STEP,
        ask.STEP,
        llm.STEP,
        agent.STEP,
        router.STEP,
        image.STEP,
        speech.STEP,
        transcribe.STEP,
        knowledge.STEP,
        memory.STEP,
        state.STEP,
        condition.STEP,
        loop.STEP,
        each.STEP,
        parallel.STEP,
        http.STEP,
        component.STEP,
        transform.STEP,
        vetting.STEP,
        guardrail.STEP,
        subagent.STEP,
        note.STEP,
    )
}
