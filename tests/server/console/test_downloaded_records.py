"""What "Download the records" saves can be given to the commands that read a class."""

import json

from hornbook._cli import main
from tests.server.console.teachers import Learner


def test_the_commands_read_its_records_and_its_runs(teacher, tmp_path, capsys):
    teacher.add()
    Learner(teacher.client).beg(2)
    file = tmp_path / "records.json"
    file.write_bytes(teacher.client.get("/teacher/records.json?course=same-size-pieces").content)
    capsys.readouterr()

    assert main(["measure", str(file)]) == 0
    [learner] = json.loads(capsys.readouterr().out)
    assert learner["metrics"]["turns"] == 2

    assert main(["view", str(file)]) == 0
    assert "2 replies from the AI went to review" in capsys.readouterr().out
