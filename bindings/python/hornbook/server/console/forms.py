"""A posted form, read within a size and a time. Each refusal names the field."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException
from starlette.requests import Request
from starlette.types import Message

from hornbook._http.bodies import read_body
from hornbook_kernel.errors import bad_request
from hornbook_kernel.values import length

_CONTROLS: Final = re.compile("[\x00-\x08\x0b-\x1f\x7f]")
_WHOLE: Final = re.compile("[0-9]{1,15}")
_MOST_FILES: Final = 50
_LONGEST_FILE_NAME: Final = 200


class Upload(NamedTuple):
    name: str
    content: bytes


@dataclass(frozen=True)
class Form:
    fields: dict[str, list[str]] = field(default_factory=dict)
    uploads: list[Upload] = field(default_factory=list)

    @property
    def changed(self) -> dict[str, list[str]]:
        """The fields that differ from what their page said was saved."""
        return {
            name: values
            for name, values in self.fields.items()
            if f"saved:{name}" not in self.fields
            or self.raw(name).strip().splitlines() != self.raw(f"saved:{name}").strip().splitlines()
        }

    def raw(self, name: str) -> str:
        """Of a field that was sent twice, the last counts."""
        return self.fields.get(name, [""])[-1]

    def text(self, name: str, label: str = "A field", most: int = 2000) -> str:
        text = _CONTROLS.sub("", self.raw(name)).strip()
        if (size := length(text)) > most:
            raise bad_request(f"{label} has {size:,} characters, and the most allowed is {most:,}.")
        return text

    def lines(self, name: str, label: str, most_lines: int, most: int) -> list[str]:
        text = self.text(name, label, 100 * most)
        lines = [line.strip() for line in text.splitlines() if line.strip()]
        if len(lines) > most_lines or any(length(line) > most for line in lines):
            raise bad_request(f"{label}: give up to {most_lines} lines, of {most} characters each.")
        return lines

    def number(self, name: str, label: str, least: int = 0, most: int = 10**9) -> int:
        if not (_WHOLE.fullmatch(text := self.raw(name).strip()) and least <= int(text) <= most):
            raise bad_request(f"{label} must be a whole number from {least:,} to {most:,}.")
        return int(text)

    def choice(self, name: str, label: str, choices: Collection[str]) -> str:
        if (chosen := self.raw(name)) not in choices:
            raise bad_request(f"{label}: choose one of those offered.")
        return chosen

    def is_on(self, name: str) -> bool:
        return self.raw(name) == "on"

    def upload(self) -> Upload:
        if not self.uploads:
            raise bad_request("Choose a file first.")
        return self.uploads[0]


async def read_form(request: Request, most_bytes: int) -> Form:
    body = await read_body(request, most_bytes, "form_too_large")

    async def again() -> Message:
        return {"type": "http.request", "body": body}

    form = Form()
    parsing = Request(request.scope, again).form(max_files=_MOST_FILES, max_part_size=most_bytes)
    try:
        async with parsing as parsed:
            for name, value in parsed.multi_items():
                if isinstance(value, str):
                    form.fields.setdefault(name, []).append(value)
                elif value.filename:
                    form.uploads.append(Upload(_file_name(value.filename), await value.read()))
    except (HTTPException, MultiPartException, ValueError) as error:
        cause = getattr(error, "detail", None) or getattr(error, "message", "It is damaged.")
        raise bad_request(f"The form could not be read. {cause}") from None
    return form


def _file_name(given: str) -> str:
    name = re.split(r"[/\\]", given)[-1]
    return "".join(filter(str.isprintable, name))[-_LONGEST_FILE_NAME:]
