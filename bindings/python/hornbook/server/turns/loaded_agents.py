"""Each package's agents are loaded once, for as long as the server has that package."""

from weakref import WeakKeyDictionary

from hornbook._api.loaded_agent import Agent
from hornbook._io.agents import ServedAgent
from hornbook.server.packages.snapshot import LibrarySnapshot

_LOADED: WeakKeyDictionary[LibrarySnapshot, dict[int, tuple[object, Agent]]] = WeakKeyDictionary()
"""By the identity of a document, which is kept beside it so that no other can take its id."""


def loaded_agent(snapshot: LibrarySnapshot, served: ServedAgent) -> Agent:
    """It is the whole package's, so a turn names its own `agent`."""
    loaded, document = _LOADED.setdefault(snapshot, {}), served.package.document
    if id(document) not in loaded:
        loaded[id(document)] = (document, Agent(document, {}))
    return loaded[id(document)][1]
