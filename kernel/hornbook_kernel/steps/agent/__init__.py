"""Agent: a chat model that may call tools before it answers."""

from hornbook_kernel.steps.agent.step import STEP

__all__ = ["STEP"]
