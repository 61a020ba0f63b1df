import json

from hornbook._cli import main
from tests.services.components.manifests import at


def test_measure_prints_a_components_figures(server, tmp_path, capsys):
    figures = [{"id": "depth", "value": 2}]
    server.respond = lambda call: call.send({"measures": figures})
    manifest, record = tmp_path / "manifest.json", tmp_path / "ada.json"
    manifest.write_text(json.dumps(at(server.url, slot="measure", receives=["learning_events"])))
    record.write_text('{"events": []}')

    assert main(["measure", str(record), "--component", str(manifest)]) == 0
    assert json.loads(capsys.readouterr().out) == figures
