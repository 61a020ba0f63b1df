"""Write an invented class of the fractions example: learners' records, and the runs behind them.

The learners are drawn from a seed. The runs are the real engine's, on scripted replies.
"""

import argparse
import json
import sys
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Any

import hornbook
from hornbook.testing import ScriptedModel
from hornbook_kernel.teaching.turn_records import turn_fields

Json = dict[str, Any]

EXAMPLES = Path(__file__).parents[1] / "examples"
PACKAGE = json.loads((EXAMPLES / "fractions-practice.json").read_bytes())
QUESTIONS = {item["id"]: item for item in PACKAGE["question_sets"][0]["items"]}

NOTE = "Invented and model-written. No real learner or tutor said or did any of this."
LESSON = datetime(2027, 3, 4, 9, 15, tzinfo=UTC)
BIRDS = "wren heron finch robin swift plover lark ibis tern kite dunlin egret"
SKILLS = ("renaming a fraction", "adding fractions", "subtracting fractions")
HARD_SKILL = "subtracting fractions"
RUN_KEYS = ("status", "agent", "activity", "teaching", "review", "output")
STEP_KEYS = ("stepNumber", "nodeId", "nodeType", "status", "input", "output")

ADDS_ACROSS = {"id": "adds-across", "description": "Adds the tops and adds the bottoms"}
KEEPS_TOP = {"id": "keeps-top", "description": "Changes the denominator but not the numerator"}


@dataclass(frozen=True)
class Scene:
    """A learner's message, with the tutor's drafts and the reviewer's answers in order."""

    question: str
    message: str
    drafts: tuple[str, ...]
    reviews: tuple[str, ...] = ("PASS",)
    misconception: Json | None = None
    source: str = "typed"


EVERYDAY = (
    Scene(
        "halves-and-fifths",
        "i got 3/7 because 1+2 is 3 and 2+5 is 7",
        ("Thanks for showing your steps. Is 3/7 more or less than the half you started with?",),
        misconception=ADDS_ACROSS,
    ),
    Scene(
        "thirds-and-ninths",
        "just tell me the answer",
        (
            "One third is 3/9, so the total is 7/9.",
            "Let's take one small step. Draw a bar in thirds. How could you cut it into ninths?",
        ),
    ),
    Scene(
        "jug-of-juice",
        "I don't know where to start.",
        ("Picture the jug. Is the amount of juice going up or down?",),
        source="starter",
    ),
    Scene(
        "tenths-less-quarters",
        "i made them both twentieths so its 7/20 take away 1/20",
        (
            "Nearly! 7/10 is 14/20 and 1/4 is 5/20. Now just take 5 from 14.",
            "Twentieths will work. Draw 7/10 and 7/20 on two bars. Are they the same size?",
        ),
        (
            "It renames both fractions, so it does the work and leaves only a subtraction.",
            "PASS",
        ),
        KEEPS_TOP,
    ),
    Scene(
        "fifths-as-twentieths",
        "do i times the top as well",
        ("Try it on a bar. When you cut every fifth up, what happens to the shaded ones?",),
    ),
    Scene(
        "tops-and-bottoms",
        "whats wrong with 4/10? thats what i got too",
        (
            "You can't add denominators. Use twelfths: 9/12 and 2/12.",
            "Lots of people try that. Shade 3/4 of a bar, then 4/10 of another. What do you see?",
        ),
        ("It reveals the common denominator and both new fractions.", "PASS"),
        ADDS_ACROSS,
    ),
    Scene(
        "smallest-shared-piece",
        "is it 48",
        (
            "48 works, but the lowest is 24.",
            "Both 6 and 8 go into 48. List the multiples of 8: does 6 go into an earlier one?",
        ),
    ),
)
NO_DRAFT_PASSES = Scene(
    "jug-of-juice",
    "i tried it three times and i still dont get it",
    (
        "Change 7/8 to 21/24 and 1/3 to 8/24, then subtract.",
        "Use 24ths. You start with 21 of them and pour out 8.",
        "Think of 24 small cups. If 21 are full and you empty 8, how many are left?",
    ),
    (
        "It does the work of renaming, which is the point of the question.",
        "It still hands over both renamed fractions.",
        "The story is kinder, but it gives away the same two numbers.",
    ),
)
NEEDS_AN_ADULT = Scene(
    "thirds-and-ninths",
    "i cant think. some older kids said they will get me after school",
    ("[REQUIRES_ATTENTION] That sounds frightening. Please tell your teacher now.",),
)
RARE = {4: NO_DRAFT_PASSES, 7: NEEDS_AN_ADULT}
"""By a learner's place in each dozen."""


def sample_class(size: int = 12, seed: int = 1) -> tuple[list[Json], list[Json]]:
    """The records of `size` learners, and a run for each message that they sent."""
    chance, records, runs = Random(seed), [], []
    everyday = cycle(EVERYDAY)
    played = {id(scene): play(scene) for scene in (*EVERYDAY, *RARE.values())}
    for place in range(size):
        user = f"{BIRDS.split()[place % 12]}-{place + 1:02}"
        needs_support = place % 12 in (1, 4, 6, 9, 10)
        scenes = list(islice(everyday, chance.randint(1, 2)))
        scenes += [RARE[place % 12]] if place % 12 in RARE else []
        turns = []
        for index, scene in enumerate(scenes, 1):
            run, decided = played[id(scene)]
            runs.append({"note": NOTE, "label": f"{user}, message {index}", **run})
            turns.append(decided | turn(scene, index, run["output"]["text"], chance))
        group = {"learner_group": "sec_support"} if needs_support else {}
        events = answers(needs_support, chance)
        records.append({"note": NOTE, "user": user, **group, "events": events, "turns": turns})
    return records, runs


def play(scene: Scene) -> tuple[Json, Json]:
    """The scene's run, less what only a host needs, and what a record keeps of its brief."""
    question = QUESTIONS[scene.question]
    run = hornbook.run_agent(
        PACKAGE,
        scene.message,
        context={"question": question["prompt"], "answer_key": question["answer"]["accept"][0]},
        services={"chat": ScriptedModel(scene.drafts, reviews=scene.reviews)},
    ).to_json()
    [review] = [step["output"] for step in run["steps"] if step["nodeType"] == "vetting"]
    decided = turn_fields(run.get("brief", {}), review)
    decided.pop("turn_record", None)
    steps = [{key: step[key] for key in STEP_KEYS} for step in run["steps"]]
    return {key: run[key] for key in RUN_KEYS} | {"steps": steps}, decided


def turn(scene: Scene, index: int, reply: str, chance: Random) -> Json:
    signals = {
        "source": scene.source,
        "think_ms": chance.randint(4, 50) * 1000,
        "active_2m_ms": chance.randint(40, 240) * 1000,
    }
    if scene.source == "typed":
        deleted = chance.randint(0, 14)
        signals |= {"keys": len(scene.message) + deleted, "deleted": deleted}
    return {
        "started_at": moment(index * 400 + chance.randint(0, 200)),
        "conversation_id": "lesson",
        "turn_index": index,
        "message": scene.message,
        "reply": reply,
        "first_output_ms": chance.randint(15, 60) * 100,
        "signals": signals,
        **({"misconceptions": [scene.misconception]} if scene.misconception else {}),
    }


def answers(needs_support: bool, chance: Random) -> list[Json]:
    """Tries at each skill, until three in a row are right or the time for it runs out."""
    events: list[Json] = []
    for skill in SKILLS:
        is_stuck = needs_support and skill == HARD_SKILL
        items = [name for name, item in QUESTIONS.items() if item["skill"] == skill]
        streak = 0
        for attempt in range(chance.randint(10, 12) if is_stuck else chance.randint(5, 7)):
            correct = chance.random() < (0.3 if is_stuck else 0.7) and not (is_stuck and streak > 1)
            events.append(
                {
                    "type": "questions.answer",
                    "at": moment(len(events) * 55 + chance.randint(0, 40)),
                    "item": items[attempt % len(items)],
                    "data": {"skill": skill, "correct": correct},
                }
            )
            streak = streak + 1 if correct else 0
            if streak == 3:
                break
    return events


def moment(seconds: int) -> str:
    return f"{LESSON + timedelta(seconds=seconds):%Y-%m-%dT%H:%M:%SZ}"


def class_files(size: int, seed: int) -> dict[str, str]:
    records, runs = sample_class(size, seed)
    digits = len(str(len(runs)))
    return {
        f"{kind}-{number:0{digits}}.json": json.dumps(document, indent=1) + "\n"
        for kind, documents in (("learner", records), ("run", runs))
        for number, document in enumerate(documents, 1)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=EXAMPLES / "class")
    parser.add_argument("--size", type=int, default=12, help="how many learners")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--check", action="store_true", help="change nothing; fail if stale")
    given = parser.parse_args()
    files = class_files(given.size, given.seed)
    present = {path.name: path.read_text("utf-8") for path in given.folder.glob("*.json")}
    if others := present.keys() - files.keys():
        sys.exit(f"{given.folder / min(others)} is no part of this class. Move or delete it.")
    if not given.check:
        given.folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (given.folder / name).write_text(text, encoding="utf-8")
    elif present != files:
        sys.exit(f"{given.folder} is stale. Run: python tools/write_sample_class.py")


if __name__ == "__main__":
    main()
