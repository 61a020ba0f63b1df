"""The credit for a data set, which goes with everything that is taken from it."""

from dataclasses import dataclass

from hornbook_kernel.values import Fields, Map, trim


@dataclass(frozen=True, slots=True)
class Credit:
    name: str
    author: str
    license: str
    attribution: str
    modified: str | None

    @classmethod
    def read(cls, fields: Fields) -> "Credit":
        """Read a credit (MISC-4).

        No part may be blank, or teaching settings would fill it with another source's (TEACH-6).
        """
        texts = {key: fields.text(key) for key in ("name", "author", "license", "attribution")}
        for key, text in texts.items():
            if not trim(text):
                raise fields.fault(key, "must not be blank")
        return cls(**texts, modified=fields.text("modified", None))

    def for_a_search(self) -> Map:
        return self.for_settings() | {"author": self.author, "attribution": self.attribution}

    def for_settings(self) -> Map:
        return {
            "name": self.name,
            "license": self.license,
            "attribution": [self.attribution],
            "modified": self.modified,
        }
