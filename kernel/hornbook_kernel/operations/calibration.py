"""The `calibration` operation: a judge's verdicts beside a person's labels."""

from hornbook_kernel.agent_tests.calibration import calibrate
from hornbook_kernel.values import Fields, Map


def perform(fields: Fields) -> Map:
    return calibrate(fields.value("results"), fields.value("labels"))
