"""Agent tests: cases written from a teacher's intent, and a judge's verdict on each reply.

The rules are in spec/agent-tests.md. Running an agent on a case is `run.agent_tests`.
"""
