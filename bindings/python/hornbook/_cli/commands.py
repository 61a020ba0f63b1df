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
        "chat:chat", "Talk with an agent, a line for each message, until /quit or the end of input."
    ),
    "replay": Command("replay:replay", "Play a recorded turn again, with no network."),
    "check": Command("check:check", "Review one reply that was written elsewhere."),
    "prepare": Command(
        "prepare:prepare", "Say how to help with one message, for an app that calls its own model."
    ),
    "validate": Command("validate:validate", "Check documents against their formats."),
    "graph": Command("graph:graph", "Draw an agent's steps, as Mermaid or as an SVG."),
    "test": Command(
        "test:run_tests", "Put test cases to an agent, and have a judge rate each reply."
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
        "Check the guarantees and measure the rules, with no network or model.",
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
        "List the resources, how far each is connected, and which are here. Nothing is fetched.",
    ),
    "resources get": Command(
        "resources:get", "Fetch a resource from its makers, or take a copy that you downloaded."
    ),
    "resources use": Command(
        "resources:use",
        "Give what a resource makes: cases, rated replies, a folder, or a search's results.",
    ),
    "misconceptions": Command(
        "misconceptions:misconceptions",
        "Find the misconceptions in mathematics that go with a skill.",
    ),
    "gateway": Command(
        "gateway:gateway", "Stand between an app and its OpenAI-compatible endpoint."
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
        "Write what a server or gateway kept as files for view, suggest, measure and xapi.",
    ),
    "forget": Command(
        "records:forget",
        "Remove everything that is kept about one learner. Exits with 1 if there was nothing.",
    ),
    "inspect": Command(
        "deploy:inspect", "Say what a package holds, needs and calls, with no network or model."
    ),
    "deploy": Command(
        "deploy:deploy", "Write a folder that serves a package. Nothing is started or uploaded."
    ),
    "verify": Command("verify:verify", "Check that a server is up, guarded and able to reply."),
    "knowledge refresh": Command(
        "knowledge:refresh", "Read a package's websites again, and save their pages."
    ),
    "loop log-artifact": Command("loop.records:log_artifact", "Record what a task did."),
    "loop promote-memory": Command(
        "loop.records:promote_memory", "Keep a lesson for a task, a repo or all repos."
    ),
    "loop query-history": Command(
        "loop.queries:query_history", "List the records that best fit a query."
    ),
    "loop inspect-retrieval": Command(
        "loop.queries:inspect_retrieval", "Show each record's score, and the reasons."
    ),
    "loop prepare-session": Command(
        "loop.tasks:prepare_session", "Make the packet for a new task. Nothing is stored."
    ),
    "loop task-start": Command(
        "loop.tasks:task_start", "Make a task's packet, and store its context."
    ),
    "loop task-end": Command(
        "loop.tasks:task_end", "Store a task's end, and log it as an artifact."
    ),
    "loop compact-session": Command(
        "loop.tasks:compact_session", "Store a session's summary, clipped short."
    ),
    "loop evaluate-packet": Command(
        "loop.fixtures:evaluate_packet", "Measure packets with the store and without."
    ),
    "loop run-candidate-search": Command(
        "loop.fixtures:run_candidate_search", "Choose a policy, and try it on held-out fixtures."
    ),
    "loop build-fixture-artifacts": Command(
        "loop.fixtures:build_fixture_artifacts", "Write the authored fixtures and their schemas."
    ),
    "conformance": Command(
        "conformance:conformance", "Run the conformance suites on Hornbook, a port or a host."
    ),
    "kernel": Command("kernel:kernel", "Answer JSON requests, one line in and one line out."),
}

# A command of two words is in the group that its first names.
GROUPS: Final = {
    "records": "Take records out of a store.",
    "resources": "Fetch public data sets and tools from their makers.",
    "knowledge": "Keep a package's knowledge up to date.",
    "loop": "Record what tasks did, and hand it to the next.",
}
