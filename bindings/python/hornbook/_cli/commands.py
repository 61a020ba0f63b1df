"""Every command by its name. Adding one is adding a module and a row."""

from typing import Final, NamedTuple


class Command(NamedTuple):
    function: str
    """Its module in this package, a colon, and its function there."""
    summary: str
    """How its docstring opens. It stands here too so that `--help` loads no command."""


COMMANDS: Final = {
    "demo": Command("demo:demo", "Watch a reply being reviewed, with no network or key."),
    "try": Command(
        "try_out:try_out",
        "Open the learners' pages on this computer, with what the AI did beside them.",
    ),
    "init": Command(
        "init:init", "Write a small working tutor, with teaching settings and test cases."
    ),
    "run": Command("run:run", "Run one turn of an agent."),
    "chat": Command(
        "chat:chat",
        "Talk with an agent in the terminal. Each line is a message, and /quit ends the chat.",
    ),
    "replay": Command("replay:replay", "Play a recorded turn again, with no network."),
    "check": Command("check:check", "Review one reply that was written elsewhere."),
    "prepare": Command(
        "prepare:prepare",
        "Make the instructions for replying to one message, for an app that calls its own model.",
    ),
    "validate": Command("validate:validate", "Check documents against their formats."),
    "graph": Command("graph:graph", "Draw an agent's steps, as Mermaid or as an SVG."),
    "test": Command(
        "test:run_tests", "Send test cases to an agent, and have a judge rate each reply."
    ),
    "draft-tests": Command(
        "draft_tests:draft_tests", "Have a model draft test cases from teaching settings."
    ),
    "tests-from-records": Command(
        "tests_from_records:make_tests", "Make test cases from learners' records, with no model."
    ),
    "calibrate": Command(
        "calibrate:calibrate",
        "Compare a judge's verdicts with people's labels: your own, or a public set's.",
    ),
    "scorecard": Command(
        "scorecard:scorecard",
        "Test Hornbook's safety guarantees and measure its rules, with no network or model.",
    ),
    "measure": Command(
        "measure:measure", "Measure learners' activity, mastery and writing, with no model."
    ),
    "xapi": Command("xapi:xapi", "Turn learners' records into xAPI 1.0.3 statements."),
    "suggest": Command(
        "suggest:suggest", "Suggest changes to teaching settings, each with its evidence."
    ),
    "view": Command(
        "view:view", "Make the teacher's page: what happened in a class, as one HTML file."
    ),
    "catalog": Command(
        "catalog:catalog", "Search public data sets, benchmarks, standards and tools."
    ),
    "resources list": Command(
        "resources:list_resources",
        "List the public resources, and show which have been fetched. Nothing is downloaded.",
    ),
    "resources get": Command(
        "resources:get", "Fetch a resource from its makers, or take a copy that you downloaded."
    ),
    "resources use": Command(
        "resources:use",
        "Make test cases, rated replies, a knowledge folder or search results from a resource.",
    ),
    "misconceptions": Command(
        "misconceptions:misconceptions",
        "Find the misconceptions in mathematics that go with a skill.",
    ),
    "gateway": Command(
        "gateway:gateway",
        "Add teaching settings and reviews between an app and its OpenAI-compatible endpoint.",
    ),
    "components": Command("components:components", "List the components that are built in."),
    "component": Command("components:component", "Call a component once, and print its answer."),
    "mcp": Command("mcp:mcp", "Serve Hornbook's tools to an assistant, over MCP on stdio."),
    "skills": Command("skills:skills", "Install the Agent Skills for an assistant."),
    "serve": Command(
        "serve:serve",
        "Serve courses and chat pages to learners, and agents to apps with VIABLE's agent API.",
    ),
    "records export": Command(
        "records:export",
        "Export what a server or gateway stored, as files for view, suggest, measure and xapi.",
    ),
    "forget": Command(
        "records:forget",
        "Remove everything that is kept about one learner. Exits with 1 if there was nothing.",
    ),
    "inspect": Command(
        "deploy:inspect",
        "List what a package holds, what it needs and what it calls, with no network or model.",
    ),
    "deploy": Command(
        "deploy:deploy",
        "Write a folder with everything needed to serve a package. Nothing is started or uploaded.",
    ),
    "verify": Command(
        "verify:verify", "Check that a server is running, asks for its token and can reply."
    ),
    "knowledge refresh": Command(
        "knowledge:refresh", "Read a package's websites again, and save their pages."
    ),
    "loop log-artifact": Command("loop.records:log_artifact", "Record what a task did."),
    "loop promote-memory": Command(
        "loop.records:promote_memory", "Save a lesson learned, for one task, one repo or all repos."
    ),
    "loop query-history": Command(
        "loop.queries:query_history", "List the records that best fit a query."
    ),
    "loop inspect-retrieval": Command(
        "loop.queries:inspect_retrieval", "Show how each record scores against a query, and why."
    ),
    "loop prepare-session": Command(
        "loop.tasks:prepare_session",
        "Gather the records that fit a new task into a packet. Nothing is stored.",
    ),
    "loop task-start": Command(
        "loop.tasks:task_start",
        "Gather a packet of records for a task, and record that the task has started.",
    ),
    "loop task-end": Command(
        "loop.tasks:task_end", "Record how a task ended, and log the result as an artifact."
    ),
    "loop compact-session": Command(
        "loop.tasks:compact_session", "Store a shortened summary of a session."
    ),
    "loop evaluate-packet": Command(
        "loop.fixtures:evaluate_packet",
        "Compare the packets that are made with the stored records and without them.",
    ),
    "loop run-candidate-search": Command(
        "loop.fixtures:run_candidate_search",
        "Search for the best policy for ranking records, and test it on held-out fixtures.",
    ),
    "loop build-fixture-artifacts": Command(
        "loop.fixtures:build_fixture_artifacts",
        "Write Hornbook's sample tasks (fixtures) and their schemas to a folder.",
    ),
    "conformance": Command(
        "conformance:conformance", "Run the conformance suites on Hornbook, a port or a host."
    ),
    "kernel": Command(
        "kernel:kernel",
        "Run the kernel on standard input and output, with one JSON request on each line.",
    ),
}

# A command of two words is in the group that its first names.
GROUPS: Final = {
    "records": "Export the records that a server or gateway stored.",
    "resources": "Fetch public data sets and tools from their makers.",
    "knowledge": "Keep a package's knowledge up to date.",
    "loop": "Record what tasks did, and pass the lessons on.",
}
