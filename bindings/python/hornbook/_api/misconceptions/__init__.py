"""The data that the kernel searches for misconceptions and skills.

See docs/teachers/misconceptions.md.

Eedi's graph and the Carnegie progressions are read from copies that the user has fetched. Nothing
here uses the network.
"""

from hornbook._api.misconceptions.graphs import find_misconceptions, known_misconceptions
from hornbook._api.misconceptions.skills import find_skills, skill_at_level

__all__ = ["find_misconceptions", "find_skills", "known_misconceptions", "skill_at_level"]
