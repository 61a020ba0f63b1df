"""A stand-in for the makers' sites, and small invented files in their formats."""

import csv
import io
import json
import zipfile
from xml.sax.saxutils import escape

import httpx
import pytest


class Makers:
    """Serves `files` by the end of the address. A value is bytes, text or a function."""

    def __init__(self):
        self.files = {}
        self.asked = []

    def __call__(self, request):
        self.asked.append(url := str(request.url))
        endings = [ending for ending in self.files if url.endswith(ending)]
        if not endings:
            return httpx.Response(404)
        content = self.files[max(endings, key=len)]
        return content(request) if callable(content) else httpx.Response(200, content=content)


@pytest.fixture(autouse=True)
def makers(monkeypatch):
    """No download leaves the machine: whatever is not for loopback comes here."""
    stand_in, send = Makers(), httpx.HTTPTransport.handle_request

    def handle_request(transport, request):
        return send(transport, request) if request.url.host == "127.0.0.1" else stand_in(request)

    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", handle_request)
    monkeypatch.setenv("no_proxy", "*")
    return stand_in


def written(folder, files):
    """The folder, once it holds these files: a user's own download."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def jsonl(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def table(header, *rows):
    text = io.StringIO()
    csv.writer(text).writerows([header.split(","), *rows])
    return text.getvalue()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def docx(paragraphs=(), rows=()):
    def paragraph(text):
        return f"<w:p><w:r><w:t>{escape(text)}</w:t></w:r></w:p>"

    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    body = "".join(map(paragraph, paragraphs))
    body += "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    document = f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>'
    return zipped({"word/document.xml": document})


def word_problems(*keys):
    rows = ({"question": f"Zoë’s sum {n}?", "answer": f"So.\n#### {k}"} for n, k in enumerate(keys))
    return jsonl(*rows)


def wrong_solutions(question="What is 2 + 3?"):
    row = {
        "qid": 7,
        "question": question,
        "ground_truth": "Add them.\n 1,005 \n",
        "student_incorrect_solution": "2 × 3 = 6",
        "student_profile": "PROFILE",
        "conversation": "Teacher: DIALOGUE|EOM|",
    }
    confusions = ("Multiplied instead.", None)
    return jsonl(*(row | {"teacher_described_confusion": each} for each in confusions))


def evaluator(name):
    fixtures = [
        {
            "id": str(score),
            "description": "a_claim",
            "input": {
                "student_text": "Pets help. {feedback_text}",
                "feedback_text": f"Said {score}",
            },
            "expected": {"quality_score": score},
        }
        for score in (1, 0)
    ]
    return {
        f"{name}/system.txt": f"Rate {name}.\r\n\r\nDefinition: Is it {name}?\r\n",
        f"{name}/user.txt": "S: {student_text}\nF: {feedback_text}",
        f"{name}/fixtures.json": json.dumps(fixtures),
    }


def guide(title, *recommendations):
    blocks = "".join(
        f'<div id="pgr{n}" class="pgr row"><img src="a.png" alt="{rating}">'
        f'<div class="pgrText"> {text} </div></div><div id="pgr{n}DetailContainer">'
        f'<div id="pgr{n}Detail"><img src="b.png" alt="Other Evidence">'
        f'<a href="/ncee/wwc/Docs/{n}.pdf#page=3">Read</a></div></div>'
        for n, (rating, text) in enumerate(recommendations, 1)
    )
    return (
        f"<html><head><title>WWC | {title}</title>"
        '<meta name="description" content="For teachers &amp;amp; coaches."></head>'
        f"<body><p>Released: September 2010<br>PDF</p>{blocks}</body></html>"
    )


GUIDES = {
    "/practiceguides": '<a href="/ncee/wwc/PracticeGuide/15">a</a><a href="practiceguide/9">b</a>'
    '<a href="/ncee/wwc/PracticeGuide/15">again</a>',
    "/PracticeGuide/15": guide(
        "Teaching Fractions, K–8",
        ("Moderate Evidence", "Use <em>number lines</em>\n for fractions &amp; decimals."),
        ("Strong Evidence", ""),
        ("", "Build on sharing."),
    ),
    "/PracticeGuide/9": guide("Withdrawn"),
}

ONE_OF_EACH_KIND = {
    ".csv": b"question,answer\r\nCaf\xe9?,Yes\r\n",
    ".jsonl": b"{}\n",
    ".pdf": b"%PDF-1.7\n\xff",
    ".xlsx": zipped({"xl/workbook.xml": ""}),
    ".zip": zipped({"README.md": ""}),
}
