"""libhornbook, built and then used from C."""

import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from hornbook._cli import main
from tests.needs import missing

SOURCES = Path(__file__).parents[2] / "bindings/c"
DESCRIBE = b'{"op": "describe"}\n'


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    if not (shutil.which("cc") and sysconfig.get_config_var("Py_ENABLE_SHARED")):
        missing("libhornbook needs a C compiler and a shared libpython")
    folder = tmp_path_factory.mktemp("c")
    subprocess.run([sys.executable, SOURCES / "build.py", folder], check=True)
    return folder


def compiled(built, source, *flags):
    program = built / source.stem
    linking = [f"-I{built}", f"-L{built}", "-lhornbook", f"-Wl,-rpath,{built}", *flags]
    subprocess.run(
        ["cc", "-Wall", "-Wextra", "-Werror", source, "-o", program, *linking], check=True
    )
    return program


def output(program, given=b"", **variables):
    """With no PATH, locale or Python variable to help."""
    ran = subprocess.run([program], input=given, capture_output=True, env=variables, check=True)
    return ran.stdout.decode("ascii").splitlines()


def test_every_suite_passes_through_the_c_host(built):
    assert main(["conformance", "--impl", str(built / "hornbook-host")]) == 0


def test_bad_input_gets_an_error_and_the_host_goes_on(built):
    lines = output(built / "hornbook-host", b'\xff\n\n{"op": "describe"}\0x\n' + DESCRIBE)

    codes = [json.loads(line).get("error", {}).get("code") for line in lines]
    assert codes == ["bad_request", "bad_request", "bad_request", None]


def test_threads_get_their_own_answers_and_null_gets_an_error(built):
    count, answer = output(compiled(built, Path(__file__).with_name("threads.c"), "-pthread"))

    assert (count, json.loads(answer)["error"]["code"]) == ("0 wrong", "bad_request")


def test_a_python_without_the_kernel_gives_an_error_that_says_so(built, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path], check=True)

    lines = output(
        built / "hornbook-host", DESCRIBE * 2, HORNBOOK_PYTHON=str(tmp_path / "bin/python")
    )

    assert ["HORNBOOK_PYTHON" in json.loads(line)["error"]["message"] for line in lines] == [
        True
    ] * 2


def test_the_example_drives_a_live_run(built):
    probe = subprocess.run(
        ["cc", "-E", "-include", "cjson/cJSON.h", "-"], input=b"", capture_output=True
    )
    if probe.returncode:
        missing("the example needs cJSON (libcjson-dev)")

    lines = output(compiled(built, SOURCES / "example.c", "-lcjson"))

    assert [line.split()[0] for line in lines[:4]] == ["write", "review"] * 2
    assert lines[-1] == "The learner sees (passed): What is 7 times 4? Could you double it?"
