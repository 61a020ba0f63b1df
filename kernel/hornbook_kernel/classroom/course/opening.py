"""When an activity can be worked on (COURSE-6, COURSE-7)."""

from dataclasses import dataclass
from typing import Literal, Self

from hornbook_kernel.values import Map, iso_time, parse_time
from hornbook_kernel.values.bounds import one_of

State = Literal["hidden", "upcoming", "closed", "open"]


@dataclass(frozen=True, slots=True)
class Opening:
    release: str = "open"
    """`open`, `hidden` or `scheduled`."""
    opens_at: int | None = None
    closes_at: int | None = None

    @classmethod
    def read(cls, given: Map) -> Self:
        """Read the opening of an activity, or a section's own opening for it."""
        opens_at, closes_at = (parse_time(given.get(key)) for key in ("opens_at", "closes_at"))
        release = one_of(given.get("release"), ("hidden", "scheduled")) or "open"
        if release == "hidden" and opens_at is not None:
            release = "scheduled"
        return cls(release, opens_at, closes_at)

    def state(self, now: int) -> State:
        if self.release == "hidden":
            return "hidden"
        if self.release == "scheduled" and self.opens_at is not None and now < self.opens_at:
            return "upcoming"
        return "closed" if self.closes_at is not None and now >= self.closes_at else "open"

    def times(self) -> Map:
        times = {"opens_at": self.opens_at, "closes_at": self.closes_at}
        return {key: None if time is None else iso_time(time) for key, time in times.items()}
