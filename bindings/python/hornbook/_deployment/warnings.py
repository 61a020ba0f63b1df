"""What an operator should know before serving a package, as sentences."""

import shlex
from collections.abc import Iterator

from hornbook._deployment.needs import AgentStep
from hornbook._io.agents import ServedAgent
from hornbook._io.contents import objects
from hornbook_kernel.formats.agents import find_agent
from hornbook_kernel.values import Map, Value, as_list, as_text, to_text


def warnings(
    found: Map, document: Value, agents: list[ServedAgent], steps: list[AgentStep]
) -> Iterator[str]:
    """`found` is the inspection so far."""
    yield from _models(found)
    for base in objects(found, "knowledge_bases[]"):
        if base["searched"]:
            yield from (f'The knowledge base "{base["ref"]}" {lack}' for lack in _knowledge(base))
    yield from _agents(document, agents, steps)
    for page in objects(found, "chat_pages[]"):
        yield from (f"The chat page of {page['slug']} {lack}" for lack in _chat_page(page))
    for call in objects(found, "calls_out[]"):
        yield f"{call['agent']}/{call['step']} {_call_out(call)}"


def _models(found: Map) -> Iterator[str]:
    for row in objects(found, "models[]"):
        if (model := as_text(row["replaced_by"] or row["model"])).startswith("viable-"):
            yield f"The model {model} is one of VIABLE's own. Replace it with --map or --model."


def _knowledge(base: Map) -> Iterator[str]:
    if base.get("absent"):
        yield (
            "is searched by a step, but is not in the file. Name a folder for it with --knowledge."
        )
    for site in objects(base, "websites[]"):
        if not site["snapshot_pages"]:
            yield f"has no pages of {site['url']}. Read them with hornbook knowledge refresh."
        if site["refresh_hours"]:
            yield (
                f"is set to read {site['url']} again every {to_text(site['refresh_hours'])} "
                "hours. Hornbook does not do that by itself: run hornbook knowledge refresh, "
                "and restart the server."
            )
    if base["unread"]:
        yield f"cannot be searched without a text copy of {_listed(base['unread'])}."
    if base["missing"]:
        yield f"names files that are not there: {_listed(base['missing'])}."
    if base["search_on_viable"] == "hybrid":
        yield "is set to be searched by meaning too, but Hornbook searches by words alone."


def _agents(document: Value, agents: list[ServedAgent], steps: list[AgentStep]) -> Iterator[str]:
    called = set()
    for step in steps:
        # A slug with a placeholder is known only in a run.
        for slug in (slug for slug in step.called_agents() if "{{" not in slug):
            if (other := find_agent(document, slug)) is None:
                yield f'{step.name} calls the agent "{slug}", which is not in the file.'
            else:
                called.add(other.ref)
    checked = {step.agent for step in steps if step.type == "vetting"}
    for agent in agents:
        if agent.slug not in checked and agent.ref not in called:
            yield f"{agent.slug} has no VETTING step, so nothing checks its replies."


def _chat_page(page: Map) -> Iterator[str]:
    if not page["sites"]:
        yield "lists no allowed sites, so any site could embed it."
    if "daily_cost" in page:
        yield "has a spending cap, which needs `--prices` unless the provider reports each cost."


def _call_out(call: Map) -> str:
    if "component" not in call:
        if call["address"] is None:
            return "lets its model fetch any public address."
        return f"fetches {call['address']}. An exported package drops the step's headers."
    sends = f"sends {_listed(call['receives']) or 'nothing'} to the component {call['component']}"
    if "starts" not in call:
        return f"{sends} at {call['address']}."
    program = shlex.join(map(as_text, as_list(call["starts"])))
    return f"{sends}, which is refused until it is allowed, since it starts a program: {program}"


def _listed(names: Value) -> str:
    return ", ".join(map(as_text, as_list(names)))
