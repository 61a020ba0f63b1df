"""The tools, by name. Adding one is adding it to a module here, and to this table."""

from typing import Final

from hornbook._mcp.tools import agent_tests, documents, evidence, preparing, public_goods, replies

TOOLS: Final = {
    tool.name: tool
    for tool in (
        replies.CHECK_REPLY,
        documents.TEACHING_INSTRUCTIONS,
        preparing.PREPARE_TASK,
        public_goods.FIND_MISCONCEPTIONS,
        evidence.COMPUTE_MEASURES,
        documents.VALIDATE_DOCUMENT,
        replies.RUN_AGENT,
        agent_tests.DRAFT_TESTS,
        agent_tests.RUN_AGENT_TESTS,
        agent_tests.CALIBRATE_JUDGE,
        evidence.SUGGEST_CHANGES,
        documents.LIST_COMPONENTS,
        public_goods.FIND_PUBLIC_GOODS,
    )
}
