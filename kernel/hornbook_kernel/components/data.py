"""A `data` component: pieces of guidance held in the manifest itself (COMP-17).

Nothing runs and nothing is sent. A teacher takes pieces into the `guidance` of their settings.
"""

from hornbook_kernel.components.manifest import versioned_id
from hornbook_kernel.teaching.briefing import make_brief
from hornbook_kernel.teaching.choosing import Items, choose
from hornbook_kernel.teaching.curriculum import guidance
from hornbook_kernel.teaching.situation import Situation
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, trim
from hornbook_kernel.wording import Wording


def holds_guidance(manifest: Value) -> bool:
    fields = as_map(manifest)
    return as_map(fields.get("runs")).get("kind") == "data" and fields.get("slot") == "context"


def guidance_of(manifest: Map) -> list[Map]:
    """Give a valid manifest's items as guidance for teaching settings, each with its credit."""
    credit: Map = {
        "source": manifest["label"],
        "attribution": trim(as_text(manifest.get("attribution"))) or manifest["cite"],
    }
    pieces: list[Map] = []
    for item in map(as_map, as_list(as_map(manifest["runs"])["items"])):
        own = {key: item[key] for key in credit if trim(as_text(item.get(key)))}
        pieces += map(
            as_map, guidance([item | credit | own | {"component": versioned_id(manifest)}])
        )
    return pieces


def chosen_pieces(pieces: list[Map], teaching: Map, situation: Situation) -> list[int]:
    """Give the numbers, from 1, of the pieces that a turn's brief would choose from these."""
    moment = make_brief(teaching, None, situation, Wording()).moment
    goal, turn = as_text(teaching.get("goal")), len(situation.history) // 2
    chosen = choose(Items(guidance=pieces), moment, situation.message, goal, turn)
    return [pieces.index(piece) + 1 for piece in chosen.guidance]
