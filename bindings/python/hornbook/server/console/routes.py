"""The teacher's pages and the console's, as routes."""

from starlette.routing import BaseRoute

from hornbook.server.console import (
    activities,
    assistants,
    chat_pages,
    concerns,
    conversations,
    courses,
    grid,
    home,
    knowledge,
    learner_work,
    model,
    people,
    questions,
    safety,
    set_aside,
    teacher,
    versions,
)
from hornbook.server.console.screens import Screen
from hornbook.server.console.services import ConsoleServices
from hornbook.server.console.signing_in import SignInRoutes, sign_out, to_teacher


def teacher_routes(console: ConsoleServices) -> list[BaseRoute]:
    return [
        teacher.PAGE.route(console, unsigned=SignInRoutes().sign_in),
        Screen("/teacher/signout", to_teacher).route(console, unsigned=sign_out),
        teacher.RECORDS.route(console),
    ]


def console_routes(console: ConsoleServices) -> list[BaseRoute]:
    of_the_server = (home, concerns, safety, model, assistants, set_aside)
    of_a_package = (courses, activities, people, learner_work, chat_pages, knowledge, versions)
    parts = (*of_the_server, *of_a_package, grid, questions, conversations)
    return [screen.route(console) for part in parts for screen in part.SCREENS]
