"""What `build-fixture-artifacts` writes: two schemas, and each authored fixture twice over."""

from collections.abc import Iterator

from hornbook._task_memory.benchmarks import bundled
from hornbook._task_memory.formatting import json_file
from hornbook._task_memory.schemas import json_schema
from hornbook_kernel.task_memory.authored import AuthoredFixture, CanonicalFixture, canonical
from hornbook_kernel.task_memory.shapes import read


def generated_files() -> Iterator[tuple[str, bytes]]:
    shapes = {"fixture-authoring": AuthoredFixture, "canonical-fixture": CanonicalFixture}
    for name, shape in shapes.items():
        file = f"{name}.schema.json"
        yield f"schemas/{file}", json_file({"$id": file} | json_schema(shape))
    fixtures = [canonical(read(AuthoredFixture, each)) for each in bundled("authored")["fixtures"]]
    for fixture in fixtures:
        yield f"fixtures/{fixture['id']}.json", json_file(fixture)
        yield f"fixtures/{fixture['id']}.md", _page(fixture).encode()
    listed = "".join(f"- `{fixture['id']}`: {fixture['title']}\n" for fixture in fixtures)
    yield "fixtures/index.md", f"# Fixtures\n\n{listed}".encode()


def _page(fixture: CanonicalFixture) -> str:
    checks = "".join(f"- `{check}`\n" for check in fixture["expectations"]["mustPass"])
    return (
        f"# {fixture['title']}\n\n"
        f"- Route: {fixture['route']}\n"
        f"- Repo: {fixture['repo']['name']} ({fixture['repo']['maturity']})\n\n"
        f"## Prompt\n\n{fixture['prompt']}\n\n"
        "## Must pass\n\n"
    ) + (checks or "- Nothing is required.\n")
