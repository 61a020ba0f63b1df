"""Reading back what a server stored."""

from hornbook._store import evidence


def records_and_runs(db, place):
    """Those of an activity, or of a whole course as `<code>/`."""
    places = [place]
    if place.endswith("/"):
        places = [name for name in evidence.activities(db) if name and name.startswith(place)]
    records, runs = evidence.Records(), []
    for item in (item for name in places for item in evidence.read(db, name)):
        if item.kind == "run":
            runs.append(item.document)
        else:
            records.add(item)
    return records.all(), runs
