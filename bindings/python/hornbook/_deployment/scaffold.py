"""Writing the folder that puts a package on a server.

Only checked names enter a script or a configuration file. A package's own words go into the
README alone, escaped.
"""

import re
import shlex
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final

from hornbook._deployment.inspection import inspect
from hornbook._deployment.repacking import repack
from hornbook._deployment.targets import SETTINGS, Target
from hornbook._deployment.wheel import own_wheel
from hornbook._io import contents
from hornbook._io.files import write_atomically
from hornbook._io.folders import staged_folder, write_folder
from hornbook._io.packages import open_package, read_inside
from hornbook._pages.pages import load_templates
from hornbook.services.knowledge.folders import folder_files
from hornbook_kernel.addresses import UrlError, read_url
from hornbook_kernel.errors import HornbookError, bad_request
from hornbook_kernel.step_protocol.models import ModelPlan
from hornbook_kernel.values import Fields, adopt, as_list, as_map, as_maps, as_text

_NAME: Final = re.compile("[a-z][a-z0-9-]{0,48}[a-z0-9]")
_SLUG_IN_NAME: Final = 40
_UNNAMED: Final = "tutors"
_KNOWLEDGE_ID: Final = re.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,127}")
# What a shell, systemd and Docker all read alike with no quotes.
_PLAIN_ADDRESS: Final = re.compile(r"[A-Za-z0-9._:/%?=@+\[\]-]+")
_OWN_MACHINE: Final = re.compile(
    r"^(https?://)(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\])(?=[:/?]|$)"
)
_ON_HOST: Final = (
    "The endpoint is on this machine, which the container calls host.docker.internal. On Linux, "
    "the model server must listen on Docker's bridge, often 172.17.0.1. Cloud Run cannot reach it."
)
_MARKDOWN: Final = re.compile(r"[\\`*_\[\]<>&|#~]")
_UNSEEN: Final = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+")
_START: Final = "start.sh"
_IN_EVERY_FOLDER: Final = {
    _START: "start.sh",
    ".env.example": "env.example",
    ".gitignore": "gitignore",
    "requirements.txt": "requirements.txt",
}


@dataclass(frozen=True, slots=True)
class ScaffoldOptions:
    target: Target
    package: str | None
    out: Path
    name: str | None
    endpoint: str | None
    has_store: bool
    knowledge: dict[str, str]
    models: Mapping[str, object]
    force: bool


def write_scaffold(order: ScaffoldOptions) -> dict[str, Any]:
    """Whatever is refused is refused before anything is written."""
    _check(order)
    target, endpoint = order.target, _endpoint(order.endpoint) if order.endpoint else ""
    is_on_host = target.name == "docker" and bool(_OWN_MACHINE.match(endpoint))
    if is_on_host:
        endpoint = _OWN_MACHINE.sub(r"\1host.docker.internal", endpoint)
    files = _knowledge_files(order.knowledge)
    found, package, name = None, None, order.name or _UNNAMED
    if order.package is not None:
        found = inspect(order.package, order.models, target.name, order.knowledge)
        slug = as_text(as_maps(found["agents"])[0]["slug"])
        name = order.name or _checked_name(slug[:_SLUG_IN_NAME].rstrip("-"))
        package = f"package/{name}.viable.zip"
        files[package] = repack(contents.document_file(order.package), slug)
        _check_opens(files[package])
    else:
        # The server cannot make the folder itself: it runs where it may not write.
        files["package/.gitkeep"] = b""
    wheel, code = own_wheel(target.extra)
    files[f"vendor/{wheel}"] = code
    files["models.json"] = contents.json_bytes({k: adopt(v) for k, v in order.models.items() if v})
    kept = f"Learners, their work, conversations, runs and memory are kept {target.store}."
    result: dict[str, Any] = {
        "object": "harness.scaffold",
        "target": target.name,
        "label": target.label,
        "out": str(order.out),
        "package": package,
        "name": name,
        "store": {"kind": "files", "says": kept}
        if order.has_store
        else {"kind": "none", "says": "Nothing is kept on disk. Callers send their own history."},
        "limits": [
            text
            for row in as_maps(as_map(found).get("steps"))
            for text in as_map(row["limits"]).values()
        ],
        "warnings": [
            *as_list(as_map(found).get("warnings")),
            *_find_stale_files(order, files),
            *([_ON_HOST] if is_on_host else []),
        ],
        "tested": target.tested,
        "readme": str(order.out / "README.md"),
    }
    templates = _IN_EVERY_FOLDER | target.files | {"README.md": f"{target.name}/README.md"}
    if target.name == "docker" and order.has_store:
        templates["compose.postgres.yaml"] = "docker/compose.postgres.yaml"
    values = {"order": order, "found": found, "wheel": wheel, "endpoint": endpoint, **result}
    values["is_on_host"] = is_on_host
    for path, template in templates.items():
        text = _TEMPLATES.get_template(f"{template}.jinja").render(values)
        files[path.format(name=name)] = text.encode()
    with staged_folder(order.out) as draft:
        write_folder(draft, files)
        (draft / _START).chmod(0o755)
    return result


def _check(order: ScaffoldOptions) -> None:
    if order.package is None and not order.has_store:
        raise bad_request("With --store none, name the package to serve.")
    if order.name is not None:
        _checked_name(order.name)
    ModelPlan.from_json(Fields(adopt(order.models), "models"))
    try:
        is_taken = order.out.exists() and any(order.out.iterdir())
    except OSError as error:
        raise HornbookError("file_unwritable", f"{order.out}: {error.strerror}.", 400) from None
    if is_taken and not order.force:
        raise bad_request(f"{order.out} is not empty. Add --force to write into it anyway.")


def _checked_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise bad_request(
            f"`{name}` cannot name a deployment. Give --name 2 to 50 lower-case letters, digits "
            "and dashes, starting with a letter and not ending with a dash."
        )
    return name


def _endpoint(address: str) -> str:
    with suppress(UrlError):
        url = read_url(address)
        if url.host and not url.has_credentials and _PLAIN_ADDRESS.fullmatch(str(url)):
            return str(url)
    raise bad_request("--endpoint takes a plain http or https address, with no password in it.")


def _knowledge_files(folders: dict[str, str]) -> dict[str, bytes]:
    files = {}
    for base, folder in folders.items():
        if not _KNOWLEDGE_ID.fullmatch(base):
            raise bad_request(f"--knowledge: `{base}` must be letters, digits, `_`, `.` and `-`.")
        for path in filter(None, (file.path for file in folder_files(base, Path(folder)))):
            files[f"knowledge/{base}/{path}"] = read_inside(Path(folder), path)
    return files


def _find_stale_files(order: ScaffoldOptions, files: dict[str, bytes]) -> Iterator[str]:
    """A file that a teacher has taken out of a knowledge folder would go on being searched."""
    for base in order.knowledge:
        # A folder that is missing or empty has none.
        with suppress(HornbookError):
            for file in folder_files(base, order.out / "knowledge" / base):
                if (path := f"knowledge/{base}/{file.path}") not in files:
                    yield f"{path} is left from before, and will be searched unless you remove it."


def _check_opens(archive: bytes) -> None:
    """A zip has limits that a folder has not, and the server is the wrong place to meet them."""
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "package.viable.zip")
        write_atomically(file, archive)
        try:
            contents.check_document(str(file), open_package(file).document)
        except HornbookError as error:
            message = error.message.replace(str(file), "As a zipped package")
            raise HornbookError(error.code, message, error.status, error.details) from None


def _as_text(words: object) -> str:
    """One line that Markdown shows as it is."""
    return _MARKDOWN.sub(r"\\\g<0>", _UNSEEN.sub(" ", str(words)))


_TEMPLATES: Final = load_templates("hornbook._deployment", is_html=False)
_TEMPLATES.filters |= {"text": _as_text, "word": shlex.quote}
_TEMPLATES.globals["SETTINGS"] = SETTINGS
