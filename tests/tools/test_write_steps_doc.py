from tools.write_steps_doc import TARGET, steps_doc


def test_the_reference_of_steps_is_fresh():
    assert TARGET.read_text(encoding="utf-8") == steps_doc(), "Run tools/write_steps_doc.py"
