import json
import os
import re
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import httpx
import pytest

from hornbook._deployment import scaffold
from hornbook._io.packages import open_package
from tests.deployment.documents import DESK, graph, package
from tests.endpoint import Endpoint

TOKEN = "a-token-of-some-length"


@pytest.fixture
def deploy(hornbook, monkeypatch):
    """Deploy to `out` with an empty wheel, since making the real one takes a while."""
    monkeypatch.setattr(scaffold, "own_wheel", lambda _: ("hornbook-0-py3-none-any.whl", b""))
    return lambda *arguments: hornbook("deploy", *arguments, "--out", "out")


def install(folder):
    """As the README says, but with this environment's libraries in place of an index."""
    venv.create(folder / ".venv")
    pip = [sys.executable, "-m", "pip", "--python", ".venv/bin/python", "install", "--quiet"]
    flags = ["--no-index", "--no-deps", "--no-compile", "-r", "requirements.txt"]
    subprocess.run([*pip, *flags], cwd=folder, check=True)
    [libraries] = folder.glob(".venv/lib/*/site-packages")
    (libraries / "libraries.pth").write_text(str(Path(httpx.__file__).parents[1]))


def test_the_python_folder_installs_starts_and_passes_verify(hornbook, tmp_path, monkeypatch):
    folder = tmp_path / "a folder"
    with Endpoint('{"keywords": "source"}', "Who wrote it?", "PASS") as endpoint:
        flags = ("--endpoint", endpoint.url, "--model", "writer", "--reviewer-model", "reviewer")
        assert hornbook("deploy", "python", DESK, "--out", folder, *flags).status == 0
        install(folder)
        settings = dict(re.findall(r"^(\w+)=(.*)", (folder / ".env.example").read_text(), re.M))
        settings |= {"VIABLE_ENGINE_TOKEN": TOKEN, "PORT": "0", "PATH": os.defpath}
        start = subprocess.Popen(
            folder / "start.sh", env=settings, stderr=subprocess.PIPE, text=True
        )
        with start as server:
            try:
                url = next(line.split()[-1] for line in server.stderr if "Serving at" in line)
                monkeypatch.setenv("TOKEN", TOKEN)
                ran = hornbook("verify", url, "--token-env", "TOKEN", "--turn", "--json")
            finally:
                server.terminate()
    checks = {check["id"]: check["status"] for check in json.loads(ran.out)["checks"]}
    passed = dict.fromkeys(("health", "token", "agents", "package", "chat_page", "turn"), "pass")
    assert (ran.status, checks) == (0, passed)
    assert [body["model"] for body in endpoint.bodies] == ["writer", "writer", "reviewer"]
    assert "Who wrote it?" in ran.out
    assert json.loads(ran.out)["server"]["keep_days"] == 180
    assert server.returncode == 0


@pytest.mark.parametrize(
    "arguments", [("python",), ("docker",), ("docker", "--store", "none")], ids=" ".join
)
def test_the_files_of_each_folder(deploy, snapshot, arguments):
    assert deploy(arguments[0], DESK, *arguments[1:]).status == 0
    written = sorted(path for path in Path("out").rglob("*") if path.is_file())
    shown = (f"==> {p}\n{'' if p.suffix in ('.zip', '.whl') else p.read_text()}" for p in written)
    assert "\n".join(shown) == snapshot


def test_a_zip_is_copied_unchanged(deploy):
    with zipfile.ZipFile("tutor.zip", "w") as archive:
        archive.writestr("package.viable.json", json.dumps(package()))
    written = json.loads(deploy("python", "tutor.zip", "--json").out)
    assert (written["object"], written["name"]) == ("harness.scaffold", "tutor")
    assert Path("out", written["package"]).read_bytes() == Path("tutor.zip").read_bytes()
    assert Path("out/models.json").read_text() == "{}\n"


def test_repacking_keeps_files_text_copies_and_website_pages(deploy, save):
    site = {"url": "https://example.org/"}
    site["snapshot"] = [site | {"path": "page.md"}]
    document = package(
        files=[{"ref": "f", "name": "é.pdf", "path": "./é.pdf", "text_path": "copy.md"}],
        knowledge_bases=[{"ref": "kb", "name": "K", "websites": [site]}],
    )
    paths = ("./é.pdf", "copy.md", "page.md")
    for path in paths:
        Path(path).write_bytes(path.encode())
    deploy("python", save("p.json", document))
    packed = open_package("out/package/tutor.viable.zip")
    assert packed.document == document
    assert [packed.read(path).decode() for path in paths] == list(paths)


def test_a_wrapped_agent_file_keeps_all_its_fields(deploy, save):
    fields = {"name": "A", "graph": graph(), "profile": {"title": "Hi"}, "requires": {"models": []}}
    fields["chat_page"] = {"settings": {"daily_limit": 20}}
    deploy(
        "python", save("aide.agent.json", {"format": "viable.agent", "format_version": 1} | fields)
    )
    [agent] = open_package("out/package/aide.viable.zip").document["agents"]
    assert agent == fields | {"ref": "aide", "slug": "aide"}


def test_a_knowledge_folder_is_carried_and_served(deploy, save):
    Path("notes/deep").mkdir(parents=True)
    Path("notes/deep/a.md").write_text("Roots")
    file = save("aide.json", graph(("knowledge", {"knowledge_bases": ["kb"]})))
    assert "not in the file" not in deploy("python", file, "--knowledge", "kb=notes").err
    assert Path("out/knowledge/kb/deep/a.md").read_text() == "Roots"
    assert "--knowledge kb=knowledge/kb " in Path("out/start.sh").read_text()


@pytest.mark.parametrize("target", ["python", "docker"])
def test_a_packages_words_reach_only_the_readme_and_as_text(deploy, save, target):
    words = "Odd\n# `id` <b> [a](b) | {{ 7 }}"
    document = package(("llm", {"model": "Odd`id`"}), title=words)
    document["agents"][0]["name"] = words
    deploy(target, save("p.json", document))
    files = [path for path in Path("out").iterdir() if path.is_file()]
    assert [path.name for path in files if "Odd" in path.read_text()] == ["README.md"]
    escaped = r"Odd \# \`id\` \<b\> \[a\](b) \| {{ 7 }}"
    assert Path("out/README.md").read_text().count(escaped) == 2


def test_with_no_package_the_folder_serves_whatever_is_put_in_it(deploy):
    assert json.loads(deploy("python", "--json").out)["package"] is None
    assert "hornbook serve package --deployed" in Path("out/start.sh").read_text()


def test_a_folder_in_use_needs_force_and_keeps_its_own_files(deploy):
    Path("out").mkdir()
    Path("out/.env").write_text("Mine")
    assert "--force" in deploy("python", DESK).err
    assert deploy("python", DESK, "--force").status == 0
    assert Path("out/.env").read_text() == "Mine"


def test_a_knowledge_file_left_from_before_is_named(deploy):
    Path("notes").mkdir()
    for name in ("guide.md", "answers.md"):
        Path("notes", name).write_text("Some words.")
    flags = ("python", DESK, "--knowledge", "kb=notes", "--force")
    assert "left from before" not in deploy(*flags).err

    Path("notes/answers.md").unlink()

    assert re.findall(r"(\S+) is left from before", deploy(*flags).err) == [
        "knowledge/kb/answers.md"
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("cloudflare", DESK), "no target `cloudflare`"),
        (("python", "--store", "none"), "name the package"),
        (("python", DESK, "--name", "My tutor"), "--name"),
        (("python", "9th.json"), "--name"),
        (("python", DESK, "--endpoint", "https://example.org/$(id)"), "--endpoint"),
        (("python", DESK, "--endpoint", "https://me:key@example.org/"), "--endpoint"),
        (("python", DESK, "--knowledge", "../kb=."), "--knowledge"),
        (("python", DESK.name), "files/library"),
    ],
)
def test_what_is_refused_leaves_no_folder(deploy, save, arguments, cause):
    save("9th.json", graph())
    shutil.copy(DESK, ".")
    ran = deploy(*arguments)
    assert (ran.status, Path("out").exists()) == (1, False)
    assert cause in ran.err


def test_with_no_package_the_start_script_has_nothing_to_write(deploy):
    assert deploy("python").status == 0

    assert Path("out/package").is_dir()
    assert "mkdir" not in Path("out/start.sh").read_text()


@pytest.mark.parametrize(
    ("given", "written"),
    [
        *((host, "host.docker.internal") for host in ("localhost", "127.0.0.1", "[::1]")),
        ("localhost.example", "localhost.example"),
    ],
)
def test_a_container_is_given_an_address_that_leads_to_the_endpoint(deploy, given, written):
    deploy("docker", "--endpoint", f"http://{given}:11434/v1")

    assert f"OPENAI_BASE_URL=http://{written}:11434/v1" in Path("out/.env.example").read_text()
    assert "host.docker.internal:host-gateway" in Path("out/compose.yaml").read_text()
