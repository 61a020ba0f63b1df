"""The agents that a run can call: a package's own, then any that the host can find."""

from dataclasses import dataclass, replace
from typing import Final

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.formats.agents import find_agent, pick_agent
from hornbook_kernel.formats.kinds import PACKAGE_FORMAT
from hornbook_kernel.requests import AgentRequest
from hornbook_kernel.run.loading import load_graph
from hornbook_kernel.service_errors import SERVICES
from hornbook_kernel.step_protocol.host_calls import HostCaller
from hornbook_kernel.step_protocol.models import ModelPlan
from hornbook_kernel.step_protocol.state import Graph
from hornbook_kernel.tasks import Task
from hornbook_kernel.values import Value, as_map

_DEEPEST: Final = 2


@dataclass(frozen=True, slots=True)
class Agents:
    document: Value
    models: ModelPlan
    running: tuple[str, ...] = ()
    """The sub-agents that the asker is inside, outermost first."""

    def resolve(self, caller: HostCaller, slug: str) -> Task[tuple[Graph, "Agents"]]:
        """Find a sub-agent. Gives its graph, and the `Agents` that its own steps will use."""
        host_resolves = AgentRequest.kind in caller.host.services
        if not host_resolves and as_map(self.document).get("format") != PACKAGE_FORMAT:
            raise SERVICES[AgentRequest.kind].missing(caller.step_id)
        if len(self.running) >= _DEEPEST:
            message = f'Step "{caller.step_id}" would go more than {_DEEPEST} sub-agents deep.'
            raise HornbookError("subagent_depth_exceeded", message)
        agent = find_agent(self.document, slug)
        identity = agent.ref if agent and agent.ref else slug
        if identity in self.running:
            raise HornbookError("subagent_cycle", f'The sub-agent "{slug}" calls itself.')
        if agent is None and host_resolves:
            document = yield from caller.ask(AgentRequest(slug=slug))
            agent = None if document is None else pick_agent(document, None)
        if agent is None:
            message = (
                f'Step "{caller.step_id}" calls the agent "{slug}", and there is no such agent.'
            )
            raise HornbookError("subagent_unavailable", message)
        graph = load_graph(self.models.apply(agent.graph))
        return graph, replace(self, running=(*self.running, identity))
