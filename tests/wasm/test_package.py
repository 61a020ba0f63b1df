"""The module as `npm pack` packs it, installed outside the checkout."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.needs import missing
from tests.wasm.sites import static_site

HERE = Path(__file__).parent
DOCS = (HERE.parents[1] / "docs/hosts/browser.md").read_text("utf-8")
(SAMPLE,) = re.findall(r"```js\n(.*?)```", DOCS, re.DOTALL)
PRINTED = re.findall(r"console\.log.*; // (.*)", SAMPLE)


def run(folder, *command):
    ran = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


@pytest.fixture(scope="module")
def project(bundle, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "package.json").write_text('{"type": "module"}')
    packed = run(folder, "npm", "pack", "--offline", bundle).split()[-1]
    run(folder, "npm", "install", "--offline", "--no-audit", "--no-fund", f"./{packed}")
    (folder / "sample.js").write_text(SAMPLE)
    show = "<script>console.log = (...words) => document.body.append(words.join(' '))</script>"
    page = f'<!doctype html><body>{show}<script type="module" src="/sample.js"></script>'
    (folder / "index.html").write_text(page)
    return folder


@pytest.fixture
def vite(pyodide):
    if not (command := pyodide.parent / ".bin/vite").exists():
        missing("Vite is not installed: run `make wasm`")
    return command


def test_the_sample_in_the_docs_prints_what_it_says(project):
    assert run(project, "node", "sample.js").splitlines() == PRINTED
    assert PRINTED[0].startswith("passed")


def test_the_types_fit_a_host(project, pyodide):
    shutil.copy(HERE / "host.mts", project)
    options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"]

    assert run(project, pyodide.parent / ".bin/tsc", *options, "host.mts") == ""


def test_the_chat_service_talks_to_an_endpoint(project):
    shutil.copy(HERE / "openai.test.mjs", project)

    assert "# pass 4" in run(project, "node", "--test-reporter=tap", "openai.test.mjs")


def test_the_sample_runs_in_a_page_that_vite_built(project, vite, new_visit):
    run(project, vite, "build")

    with static_site(project / "dist") as origin:
        expect(new_visit(origin).page.locator("body")).to_contain_text("".join(PRINTED))


def test_the_sample_runs_under_vites_own_server(project, vite, new_visit):
    command = [vite, "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(command, cwd=project, stdout=subprocess.PIPE, text=True) as server:
        try:
            lines = (re.sub(r"\x1b\[\d+m", "", line) for line in server.stdout)
            address = next(line.split()[-1] for line in lines if "Local:" in line)

            expect(new_visit(address).page.locator("body")).to_contain_text("".join(PRINTED))
        finally:
            server.terminate()
