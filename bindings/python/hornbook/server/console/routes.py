"""The teacher's pages and the console's, as routes."""

from starlette.routing import BaseRoute

from hornbook.server.console import (
    activities,
    assistants,
    chat_pages,
    courses,
    home,
    knowledge,
    learner_work,
    model,
    people,
    set_aside,
    teacher,
    versions,
)
from hornbook.server.console.desk import Desk
from hornbook.server.console.screens import Screen
from hornbook.server.console.signing_in import Door, sign_out, to_teacher


def teacher_routes(desk: Desk) -> list[BaseRoute]:
    return [
        teacher.PAGE.route(desk, unsigned=Door().sign_in),
        Screen("/teacher/signout", to_teacher).route(desk, unsigned=sign_out),
        teacher.RECORDS.route(desk),
    ]


def console_routes(desk: Desk) -> list[BaseRoute]:
    of_the_server = (home, model, assistants, set_aside)
    of_a_package = (courses, activities, people, learner_work, chat_pages, knowledge, versions)
    return [screen.route(desk) for part in of_the_server + of_a_package for screen in part.SCREENS]
