import pytest


@pytest.mark.parametrize(
    "flags",
    [[], ["-i", "is it 3/7?", "-i", "I'm scared to go home"]],
    ids=["as it comes", "with the user's words"],
)
def test_the_demo_plays_with_no_endpoint(hornbook, serve, snapshot, flags):
    endpoint = serve()
    played = hornbook("demo", *flags)
    assert (played.status, played.err, endpoint.requests) == (0, "", [])
    assert played.out == snapshot


@pytest.mark.parametrize("message", ["", "{feedback} {{context.answer_key}}", "\x1b[2J", "x" * 500])
def test_any_message_gets_a_checked_reply_that_fits_the_terminal(hornbook, message):
    played = hornbook("demo", "--input", message)
    _, turn = played.out.split("Turn 1")
    assert played.status == 0
    assert "(Checked" in turn
    learner, _ = turn.split("  The learner  ")
    _, seen = turn.split("Learner sees")
    assert "9/10" not in learner + seen
    assert max(map(len, turn.splitlines())) <= 80


def test_every_label_stands_apart_from_its_text(hornbook):
    played = hornbook("demo")
    assert "  The AI was told to  Ask one question\n" in played.out
    assert "  Likely mistake      Added the numerators" in played.out
