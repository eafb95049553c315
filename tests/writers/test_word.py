import io

import docx
import pytest
from docx.enum.section import WD_ORIENT
from docx.shared import Inches, Pt
from PIL import Image
from scenarios import EXAMPLES, SCENARIOS, many_items, panel
from support import W, assert_valid_word, word_paragraphs, word_xml

import agreeport

SEVERITY = EXAMPLES / "severity.toml"


def word(data=SEVERITY, **options):
    return agreeport.report(data, **options).to_bytes("docx")


def test_the_page_follows_apa():
    document = docx.Document(io.BytesIO(word()))
    section, styles = document.sections[0], document.styles
    assert (section.left_margin, section.page_width) == (Inches(1), Inches(8.5))
    assert (styles["Normal"].font.name, styles["Normal"].font.size) == ("Times New Roman", Pt(12))
    body, reference = styles["Body Text"].paragraph_format, styles["Bibliography"].paragraph_format
    assert (body.line_spacing, body.first_line_indent, reference.first_line_indent) == (2, Inches(0.5), Inches(-0.5))
    assert all(paragraph.text and paragraph.style.name != "Normal" for paragraph in document.paragraphs)
    assert "PAGE" in section.header._element.xml
    assert document.core_properties.title == "Interrater Agreement"


def test_symbols_have_true_subscripts_and_italics():
    runs = [run for paragraph in docx.Document(io.BytesIO(word())).paragraphs for run in paragraph.runs]
    assert any(run.text == "w" and run.font.subscript and not run.italic for run in runs)
    assert all(run.italic for run in runs if run.text == "SE")
    assert not any(run.italic for run in runs if "κ" in run.text)


def test_captions_and_callouts_are_live_fields():
    codes = [each.text.split() for each in word_xml(word(first_table=3)).iter(W + "instrText")]
    assert [code[0] for code in codes] == ["REF", "REF", "SEQ", "SEQ"]
    assert codes[2:] == [["SEQ", "Table", "\\*", "ARABIC", "\\r", "3"], ["SEQ", "Table", "\\*", "ARABIC"]]


def test_the_cross_table_has_a_spanner_and_only_horizontal_rules():
    table = word_xml(word()).findall(f".//{W}tbl")[1]
    assert [each.get(W + "val") for each in table.iter(W + "gridSpan")] == ["4"]
    assert len(table.findall(f".//{W}tblHeader")) == 2
    assert {rule.tag for borders in table.iter(W + "tcBorders") for rule in borders} == {W + "top", W + "bottom"}


def test_uneven_decimals_are_aligned_by_a_tab_stop():
    table = word_xml(word(EXAMPLES / "interactions.toml")).find(f".//{W}tbl")
    assert [tab.get(W + "val") for tab in table.iter(W + "tab")] == ["decimal"] * 6


def test_a_long_table_may_break_and_repeats_its_header():
    rows = word_xml(word(many_items(60))).find(f".//{W}tbl").findall(W + "tr")
    assert rows[0].find(f".//{W}tblHeader") is not None
    assert rows[30].find(f".//{W}keepNext") is None


def test_a_wide_table_gets_a_landscape_section():
    agreeport.report(panel(9000, 2, 16), paper="a4", font="Arial", running_head="Wide").save("wide.docx")
    document = docx.Document("wide.docx")
    assert [each.orientation for each in document.sections] == [
        WD_ORIENT.PORTRAIT,
        WD_ORIENT.LANDSCAPE,
        WD_ORIENT.PORTRAIT,
    ]
    assert round(document.sections[0].page_width.mm) == 210
    assert document.sections[1].header.paragraphs[0].text.startswith("WIDE")
    assert_valid_word("wide.docx")


def test_tables_can_follow_the_references():
    texts = word_paragraphs(word(tables="end"))
    assert texts.index("Results") < texts.index("References") < texts.index("Table 1") < texts.index("Table 2")


@pytest.mark.parametrize(("name", "count"), [("ten categories", 2), ("mixed items", 2), ("by site", 3)])
def test_figures_have_300_dpi_and_alt_text(name, count):
    data, options = SCENARIOS[name]
    document = docx.Document(io.BytesIO(word(data, figures=True, **options)))
    assert len(document.inline_shapes) == count
    for shape in document.inline_shapes:
        image = document.part.related_parts[shape._inline.graphic.graphicData.pic.blipFill.blip.embed]
        assert Image.open(io.BytesIO(image.blob)).width / shape.width.inches >= 299.9
        assert shape._inline.docPr.get("descr")
