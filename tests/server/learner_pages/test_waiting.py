"""A page whose server is full."""

from playwright.sync_api import expect

from tests.server.learner_pages.school import held, say, school


def test_a_page_says_that_its_message_waits_its_turn(device, sampler_files, tmp_path):
    with school(sampler_files, data_dir=tmp_path, max_runs=1, max_wait=600) as served:
        first, second = device(), device()
        for page in (first, second):
            page.goto(f"{served.origin}/chat/plain")
        with held("For the first") as reply:
            served.model.replies.extend([reply, "For the second"])
            expect(say(first, "Slow one")).to_contain_text("Thinking")
            turn = say(second, "Me too")
            expect(turn).to_contain_text("Your message is waiting its turn")

        expect(turn.locator(".rich")).to_have_text("For the second")
        expect(turn).not_to_contain_text("waiting its turn")
