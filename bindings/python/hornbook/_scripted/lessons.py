"""What the demo publishes of a package: for each activity with a tutor, what a turn needs.

The rest stays out, such as the guide, the notes, `watch_for` and other activities' answers.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from importlib.resources import as_file, files
from typing import Final, NoReturn

from hornbook._io.files import add_file_name
from hornbook._io.packaged import EXAMPLES
from hornbook._io.packages import Package, open_package
from hornbook._io.text import decode_text
from hornbook._pages.outline import outline
from hornbook.services.knowledge.contents import passages_of
from hornbook_kernel.classroom.questions.items import Item, read_items
from hornbook_kernel.classroom.questions.views import key_text, question_text
from hornbook_kernel.errors import HornbookError
from hornbook_kernel.formats.agents import pick_agent
from hornbook_kernel.formats.kinds import PACKAGE_FORMAT
from hornbook_kernel.formats.validation import validate
from hornbook_kernel.knowledge.bases import BaseFile, base_files, unreadable_file
from hornbook_kernel.values import Map, Value, as_list, as_map, as_maps, as_text, parse_json

_PUBLISHED: Final[Sequence[str]] = ("format", "version", "agents", "name", "graph")


def read_lessons(paths: Sequence[str], *, publish_answers: bool) -> list[Map]:
    """The lessons of these packages, or of the examples if none is named."""
    examples = read_examples().values()
    if not paths:
        return [lesson for example, scene in examples for lesson in lessons_of(example, scene)]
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
            lessons += lessons_of(package, scenes[0] if scenes else {})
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


def _refuse(error: HornbookError) -> NoReturn:
    raise error


def lessons_of(
    package: Package, scene: Map, on_unread: Callable[[HornbookError], None] = _refuse
) -> Iterator[Map]:
    """`on_unread` is told of each file that cannot be read. If it returns, the file is left out."""
    document = as_map(package.document)
    activities = map(as_map, as_list(as_map(document.get("course")).get("activities")))
    tutored = [activity for activity in activities if activity.get("agent_ref")]
    is_package = document.get("format") == PACKAGE_FORMAT
    knowledge = list(_knowledge(package, on_unread)) if is_package else []
    for activity in tutored or [{}]:
        agent = pick_agent(document, as_text(activity.get("agent_ref")) or None)
        title = as_text(as_map(document.get("course")).get("title")) or agent.name
        opening, teaching = as_map(activity.get("opening")), as_map(activity.get("teaching"))
        teaching = teaching | as_map(scene.get("settings"))
        panels = as_maps(as_map(activity.get("workspace")).get("panels"))
        items = list(_items(document, panels))
        lesson: Map = {
            "title": f"{title}: {activity.get('title')}" if len(tutored) > 1 else title,
            "tutor": agent.name,
            "credits": as_list(document.get("attribution")),
            "document": {key: document[key] for key in _PUBLISHED if key in document},
            "agent": agent.ref,
            "graph": outline(agent.graph),
            "teaching": {key: value for key, value in teaching.items() if key != "watch_for"},
            "knowledge": knowledge,
            "questions": [*map(_question, items)],
            "keys": {**plain_keys(items)},
            "materials": list(_materials(package, panels, on_unread)),
            "opening": opening.get("says"),
            "starters": as_list(opening.get("starters")),
            "tries": [],
            "lines": [],
        }
        yield lesson | scene


def plain_keys(items: Iterable[Item]) -> dict[str, str]:
    """Each answer as a tutor would say it, by the first line of its question."""
    return {
        item.prompt.strip().partition("\n")[0]: ", ".join(
            [*(accepted[0] for accepted in item.accepted), *(choice.text for choice in item.right)]
        )
        for item in items
    }


def _items(document: Map, panels: Sequence[Map]) -> Iterator[Item]:
    """The activity's questions that have a key."""
    refs = [panel.get("set_ref") for panel in panels]
    for question_set in as_maps(document.get("question_sets")):
        if question_set.get("ref") in refs:
            yield from (item for item in read_items(question_set.get("items")) if item.gradable)


def _question(item: Item) -> Value:
    context: Map = {"question": question_text(item), "answer_key": key_text(item)}
    return {"id": item.id, "context": context}


def _materials(
    package: Package, panels: Sequence[Map], on_unread: Callable[[HornbookError], None]
) -> Iterator[Value]:
    """The texts that a learner has beside the chat."""
    files = {as_text(file.get("ref")): file for file in as_maps(package.document.get("files"))}
    for panel in panels:
        text = as_text(panel.get("text")) if panel.get("type") == "page" else ""
        if path := as_text(files.get(as_text(panel.get("file_ref")), {}).get("text_path")):
            try:
                text = decode_text(package.read(path), "replace")
            except HornbookError as error:
                on_unread(error)
        if text:
            yield {"title": as_text(panel.get("title")) or "The reading", "text": text}


def _knowledge(package: Package, on_unread: Callable[[HornbookError], None]) -> Iterator[Value]:
    for base in as_list(package.document.get("knowledge_bases")):
        for file in base_files(package.document, as_text(as_map(base).get("ref"))):
            try:
                yield asdict(file.source) | {"passages": _passages(package, file)}
            except HornbookError as error:
                on_unread(error)


def _passages(package: Package, file: BaseFile) -> list[Value]:
    if file.path is None:
        message = f'The knowledge file "{file.source.ref}" needs a `path` to be used in the demo.'
        raise unreadable_file(message)
    if file.is_html and sys.platform == "emscripten":
        raise unreadable_file(f"{file.path} is HTML, which this page cannot search.")
    return [asdict(passage) for passage in passages_of(file, package.read(file.path))]
