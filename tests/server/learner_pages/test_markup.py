"""Markdown and maths as HTML."""

import threading
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hornbook.server.learner.pages.formulas import FLAT, MOST_OPENERS
from hornbook.server.learner.pages.markup import block_html, inline_html
from hornbook.server.learner.pages.replies import Streamed, reply_html, with_html
from tests.server.learner_pages.school import MARKUP

HALF = "<mfrac><mn>1</mn><mn>2</mn></mfrac>"


class Read(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    "text",
    [
        MARKUP,
        "It costs $5 and the other $6, or $5-$6.",
        "2*3*4 is (1+1)*3*4, and 2**3 is less than 2**4",
        "[1]: Smith, 2020",
        "[tap](javascript:alert(1))",
        "f = [[1]](x+1)",
    ],
)
def test_what_is_not_markdown_stays_as_written(text):
    read = Read(block_html(text))
    assert (read.tags, read.text.strip()) == (["p"], text)


@pytest.mark.parametrize(
    ("text", "opening"),
    [
        (r"So $\frac12$.", "<math>"),
        (r"So \(\frac12\).", "<math>"),
        (r"So $$\frac12$$ then", '<math display="block">'),
        ("$$\n\\frac12\n$$", '<math display="block">'),
        ("So:\n\\[\n\\frac12\n\\] then", '<math display="block">'),
    ],
)
def test_maths_is_read_in_each_way_that_models_write_it(text, opening):
    html = block_html(text)
    assert opening + HALF in html
    assert ("then" in html) == ("then" in text)


@pytest.mark.parametrize(
    "latex",
    [
        r"\nosuch{<b>}",
        r"\newcommand{\a}{x}\a",
        r"\sqrt{" * 5000 + "x" + "}" * 5000,
        *(opener * 20_000 + "x" for opener in ("(", "[", "∑_", "∫^")),
    ],
    ids=["unknown", "macro", "braces", "round", "square", "sum", "integral"],
)
def test_a_formula_that_cannot_be_drawn_is_shown_as_written(latex):
    read = Read(block_html(f"${latex}$"))
    assert (read.tags, read.text.strip()) == (["p", "code"], latex)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"\(25% \times 80\)", "25%×80"),
        (r"$25\% \times 80$", "25%×80"),
        (r"$\text{25% of } 80$", "25%of80"),
        ("So:\n\\[\n12\n- 5\n=\n7\n\\]", "So:12−5=7"),
        ("So:\n$$\n12\n+ 5\n\n> 7\n$$ then", "So:12+5>7then"),
        ("1. Add:\n   \\[\n   3\n   * 4\n   \\]\n2. Stop", "Add:3∗4Stop"),
        ("> \\[\n> 9\n> - 1\n> > 2\n> \\]", "9−1>2"),
        ("\\begin{aligned}\nx &= 5%\\\\[2pt]\n- y &= 2\n\\end{aligned}", "x=5%−y=2"),
        ("$$1$$ and $$2$$", "1and2"),
        ("| a | b |\n| - | - |\n| $|x|$ | 7 |", "ab|x|7"),
        (r"\($5 + $3\) and \(#1\)", "$5+$3and#1"),
        ("3 + 4\n=\n7", "3+4=7"),
        (r"\(~5\) or \(1~000\)", "∼5or1000"),
        (r"\[" + "1+" * 900 + r"1\]", "1+" * 900 + "1"),
    ],
    ids=lambda text: text[:30],
)
def test_a_formula_loses_no_number_and_no_sign(text, shown):
    read = Read(block_html(text))
    assert "".join(read.text.split()) == shown
    assert "code" not in read.tags


def test_code_keeps_its_lines_though_it_looks_like_a_formula():
    code = "echo $$\nls | wc\necho $$\n"
    assert Read(block_html(f"```\n{code}```")).text.strip() == code.strip()


def on_a_small_stack(text):
    usual = threading.stack_size(512 * 1024)
    with ThreadPoolExecutor(1) as pool:
        html = pool.submit(block_html, text)
        threading.stack_size(usual)
    return html.result()


@pytest.mark.parametrize(
    ("opening", "closing"),
    [("{", "}"), ("x^{", "}"), (r"\sqrt[", "]x"), (r"\hat ", ""), ("(", ")"), ("[", "]")],
)
def test_the_deepest_formula_that_is_drawn_fits_a_small_stack(opening, closing):
    depth = MOST_OPENERS // len([each for each in opening if each not in FLAT])
    assert "<math>" in on_a_small_stack(f"${opening * depth}x{closing * depth}$")


def test_a_character_that_is_not_counted_opens_no_level():
    runs = [(character + between) * 1000 for character in sorted(FLAT) for between in ("", "x")]
    html = on_a_small_stack("\n\n".join(f"$x{run}x$" for run in runs))
    assert html.count("<math>") > len(runs) * 0.9


def test_a_picture_is_a_link_so_that_a_reply_makes_the_browser_fetch_nothing():
    read = Read(block_html("![a cat](https://elsewhere.example/cat.png?who=me)"))
    assert (read.tags, read.text.strip()) == (["p", "a"], "a cat")
    assert ("rel", "noopener noreferrer") in read.attributes


def test_tables_lists_and_code_are_laid_out_and_headings_sit_below_the_pages():
    html = block_html("# Title\n\n| a |\n| -: |\n| 1 |\n\n3. three\n\n```js\n<i>\n```")
    assert [tag for tag in Read(html).tags if tag[0] != "t"] == ["h3", "ol", "li", "pre", "code"]
    assert '<td style="text-align:right">1</td>' in html
    assert 'start="3"' in html


def test_a_choice_begins_no_list():
    assert [inline_html(text) for text in ("- 5", "3.", "> 2")] == ["- 5", "3.", "&gt; 2"]


def test_only_a_number_that_is_a_source_is_a_citation():
    html = reply_html("So [1], not [2] or `[1]`.", [{"index": 1, "title": 'The "guide"'}])
    assert 'So <sup title="The &quot;guide&quot;">[1]</sup>, not [2] or <code>[1]</code>.' in html


PIECES = [
    *"[]()<>!$`*\n \"'\\{}\ud800\x00",
    *(
        MARKUP,
        "javascript:x",
        "data:text/html,x",
        "//a.example",
        "/teacher",
        r"\text{",
        r"\(",
        r"\)",
    ),
    *(
        r"\href{javascript:x}{y}",
        r"\color{white}",
        "<svg onload=x>",
        "&lt;",
        "[1]",
        "https://a.example",
    ),
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_text_gives_a_script_a_fetch_or_a_link_into_the_site(text):
    read = Read(reply_html(text, [{"index": 1, "title": MARKUP}]).encode().decode())
    assert not {"img", "script", "svg", "b", "textarea"} & set(read.tags)
    for name, value in read.attributes:
        assert not name.startswith("on")
        assert name not in ("id", "class", "src")
        assert name != "href" or value.startswith("https://")


def test_a_growing_reply_is_redrawn_at_most_five_times_a_second():
    now = [0.0]
    streamed = Streamed(lambda: now[0])
    assert streamed.add("**a") == {"text": "**a", "html": '<p dir="auto">**a</p>\n'}
    now[0] = 0.1
    assert streamed.add("b") == {"text": "b"}
    now[0] = 0.2
    assert streamed.add("**")["html"] == '<p dir="auto"><strong>ab</strong></p>\n'
    streamed.reset()
    assert streamed.add("c")["html"] == '<p dir="auto">c</p>\n'


def test_a_teachers_words_gain_html_and_a_learners_do_not():
    state = with_html(
        {"items": {"text": {"response": "*a*", "hints": ["*b*"], "explanation": None}}}
    )
    assert state["items"] == {
        "text": {
            "response": "*a*",
            "hints": ["*b*"],
            "hints_html": ['<p dir="auto"><em>b</em></p>\n'],
            "explanation": None,
        }
    }
