"""The step types, a file for each: its manifest, its check and its run, side by side."""

from collections.abc import Mapping
from typing import Final

from hornbook_kernel.step_protocol.step import StepType
from hornbook_kernel.steps import condition, input, llm, note, output, state, transform, vetting

STEP_TYPES: Final[Mapping[str, StepType]] = {
    step.manifest.type: step
    for step in (
        input.STEP,
        output.STEP,
        llm.STEP,
        state.STEP,
        condition.STEP,
        transform.STEP,
        vetting.STEP,
        note.STEP,
    )
}
