"""What the demo publishes of a package: for each activity with a tutor, what a turn needs.

The rest stays out, such as the guide, the notes, `watch_for` and other activities' answers.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from importlib.resources import as_file, files
from typing import Final

from hornbook._io.files import add_file_name
from hornbook._io.packaged import EXAMPLES
from hornbook._io.packages import Package, open_package
from hornbook._pages.outline import outline
from hornbook.services.knowledge.contents import passages_of
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.formats.agents import pick_agent
from hornbook_kernel.formats.kinds import PACKAGE_FORMAT
from hornbook_kernel.formats.validation import validate
from hornbook_kernel.knowledge.bases import base_files, unreadable_file
from hornbook_kernel.values import Map, Value, as_list, as_map, as_text, parse_json

_PUBLISHED: Final[Sequence[str]] = ("format", "version", "agents", "name", "graph")


def read_lessons(paths: Sequence[str], *, publish_answers: bool) -> list[Map]:
    """The lessons of these packages, or of the examples if none is named."""
    examples = read_examples().values()
    if not paths:
        return [lesson for example, scene in examples for lesson in _lessons(example, scene)]
    lessons: list[Map] = []
    for path in paths:
        package = open_package(path)
        scenes = [scene for example, scene in examples if example.document == package.document]
        try:
            if not (scenes or publish_answers):
                message = (
                    "Anyone who opens the demo could read its answer keys, instructions and "
                    "knowledge. If that is all right, add --publish-answers."
                )
                raise HornbookError("answers_not_published", message, 400)
            _check(package.document)
            lessons += _lessons(package, scenes[0] if scenes else {})
        except HornbookError as error:
            raise add_file_name(path, error) from None
    return lessons


def read_examples() -> dict[str, tuple[Package, Map]]:
    """Each with its scene, by the name of its file."""
    scenes = as_map(parse_json((files(__package__) / "scenes.json").read_bytes()))
    with as_file(EXAMPLES) as folder:
        return {name: (open_package(folder / name), as_map(each)) for name, each in scenes.items()}


def _check(document: Value) -> None:
    pick_agent(document, None)
    if errors := validate(document).errors:
        details = [f"{error.path}: {error.message}" for error in errors]
        raise HornbookError("invalid_document", "It is not valid.", 400, details)


def _lessons(package: Package, scene: Map) -> Iterator[Map]:
    document = as_map(package.document)
    activities = map(as_map, as_list(as_map(document.get("course")).get("activities")))
    tutored = [activity for activity in activities if activity.get("agent_ref")]
    knowledge = list(_knowledge(package)) if document.get("format") == PACKAGE_FORMAT else []
    for activity in tutored or [{}]:
        agent = pick_agent(document, as_text(activity.get("agent_ref")) or None)
        title = as_text(as_map(document.get("course")).get("title")) or agent.name
        opening, teaching = as_map(activity.get("opening")), as_map(activity.get("teaching"))
        yield {
            "title": f"{title}: {activity.get('title')}" if len(tutored) > 1 else title,
            "tutor": agent.name,
            "credits": as_list(document.get("attribution")),
            "document": {key: document[key] for key in _PUBLISHED if key in document},
            "agent": agent.ref,
            "graph": outline(agent.graph),
            "teaching": {key: value for key, value in teaching.items() if key != "watch_for"},
            "knowledge": knowledge,
            "questions": list(_questions(document, activity)),
            "opening": opening.get("says"),
            "starters": as_list(opening.get("starters")),
            "lines": [],
        } | scene


def _questions(document: Map, activity: Map) -> Iterator[Value]:
    """The activity's questions that are answered in words, which a chat can be about."""
    panels = as_list(as_map(activity.get("workspace")).get("panels"))
    refs = [as_map(panel).get("set_ref") for panel in panels]
    for question_set in map(as_map, as_list(document.get("question_sets"))):
        if question_set.get("ref") in refs:
            for item in map(as_map, as_list(question_set.get("items"))):
                if accepted := as_list(as_map(item.get("answer")).get("accept")):
                    context: Map = {"question": item.get("prompt"), "answer_key": accepted[0]}
                    yield {"id": item.get("id"), "context": context}


def _knowledge(package: Package) -> Iterator[Value]:
    for base in as_list(package.document.get("knowledge_bases")):
        for file in base_files(package.document, as_text(as_map(base).get("ref"))):
            if file.path is None:
                message = f'The knowledge file "{file.source.ref}" needs a `path` to be exported.'
                raise unreadable_file(message)
            passages = passages_of(file, package.read(file.path))
            yield asdict(file.source) | {"passages": [asdict(passage) for passage in passages]}
