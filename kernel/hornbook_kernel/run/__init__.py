"""The run machine: a run as a conversation with the host (spec/runs.md).

`machine` is what a host drives. Beneath it, `scheduler` resumes tasks, `journal` keeps and
replays their requests, `turn` takes a document and a message to a result, and `walk` goes
from step to step.
"""
