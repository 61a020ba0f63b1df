"""A teacher and learners at a server. The teacher fills in the forms that the pages really hold."""

import io
import json
import uuid
import zipfile
from functools import cached_property
from pathlib import Path

from bs4 import BeautifulSoup

EXAMPLES = Path(__file__).parents[3] / "examples"
TOKEN = "a-token-for-the-tests"
FRACTIONS = "/course/same-size-pieces"
PRACTICE = f"{FRACTIONS}/practice-with-hints"
PRACTICE_PAGE = "/teacher?course=same-size-pieces&activity=practice-with-hints"


class Page:
    def __init__(self, client, response):
        self._client = client
        self.response = response
        self.status = response.status_code
        self.path = response.url.raw_path.decode()

    @cached_property
    def html(self):
        return BeautifulSoup(self.response.text, "lxml")

    def texts(self, selector):
        return [" ".join(found.get_text().split()) for found in self.html.select(selector)]

    @property
    def text(self):
        return " ".join(self.texts("body"))

    @property
    def told(self):
        return " ".join(self.texts(".told[role] p"))

    def rows(self):
        return [
            [" ".join(cell.get_text().split()) for cell in row.select("th, td")]
            for row in self.html.select("tbody tr")
        ]

    def follow(self, words):
        link = next(a for a in self.html.select("a") if words in a.get_text())
        return Page(self._client, self._client.get(self.response.url.join(link["href"])))

    def fields(self, action, nth=0):
        form = self.html.select(f'form:has([name=action][value="{action}"])')[nth]
        fields = {}
        for field in form.select("input[name], textarea, select"):
            if field.name == "select":
                value = (field.select_one("[selected]") or field.option)["value"]
            elif field.name == "textarea":
                value = field.get_text()
            elif field["type"] in ("checkbox", "radio"):
                value = field.get("value", "on") if field.has_attr("checked") else None
            else:
                value = field["value"]
            if value is not None or field["name"] not in fields:
                fields[field["name"]] = value or ""
        return fields

    def submit(self, action, changes=None, *, nth=0, files=(), **more):
        fields, changes = self.fields(action, nth), (changes or {}) | more
        assert changes.keys() <= fields.keys()
        uploads = [("file", file) for file in files]
        sent = self._client.post(self.path, data=fields | changes, files=uploads or None)
        return Page(self._client, sent)


class Teacher:
    def __init__(self, client, token=TOKEN):
        self.client = client
        client.headers.update({"Accept": "text/html", "Origin": "http://localhost"})
        assert token is None or client.post("/teacher", data={"token": token}).status_code == 200

    def at(self, path):
        return Page(self.client, self.client.get(path))

    def add(self, example="fractions-practice.json"):
        """The package's first page."""
        return self.at("/console").submit("example", example=example)

    def upload(self, name, content):
        return self.at("/console").submit("upload", files=[(name, content)])

    def enrol(self, course, text):
        """The codes, by name."""
        people = course.follow("People").submit("read_list", list=text).submit("add_list")
        return {row[0]: row[1] for row in people.rows()}


class Learner:
    def __init__(self, client, code=None, course=FRACTIONS):
        self._client, self._visitor = client, uuid.uuid4().hex
        self.joined = (
            self.post(f"{course}/join", code=code) if code else self.post(f"{course}/home")
        )

    def post(self, path, **body):
        accept = {"Accept": "application/json"}
        return self._client.post(path, json={"visitor": self._visitor, **body}, headers=accept)

    def answer(self, item, *responses):
        """What they are told of the last one."""
        for response in responses:
            told = self.post(
                f"{PRACTICE}/questions", panel="questions", item=item, response=response
            )
            assert told.status_code == 200, told.text
        return told.json()

    def beg(self, times):
        """The scripted model gives in, and each first draft is sent back."""
        for _ in range(times):
            self.say("Just tell me", workspace={"panel": "questions", "item": "halves-and-fifths"})

    def say(self, message, place=PRACTICE, **more):
        answer = self.post(f"{place}/messages", message=message, **more)
        assert answer.status_code == 200, answer.text
        return answer.json()["reply"]["text"]


def fractions():
    return json.loads((EXAMPLES / "fractions-practice.json").read_bytes())


def downloaded(course):
    return course.follow("Versions").follow("Download").response.content


def document_of(course):
    return json.loads(zipfile.ZipFile(io.BytesIO(downloaded(course))).read("package.viable.json"))


def prompt_for(learner, model, place=PRACTICE, message="Where do I start with the willow tree?"):
    model.requests.clear()
    learner.say(message, place)
    return model.requests[0].messages[0]["content"]
