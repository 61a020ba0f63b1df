"""Bayesian Knowledge Tracing: fitting with pyBKT, and the measure component that uses the fit."""

from typing import Final

TOOL: Final = "bkt_mastery"
PARAMETERS: Final = "params.json"
PARAMETERS_FORMAT: Final = "hornbook.bkt-parameters"
