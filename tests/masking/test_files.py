import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from underprompt.core.errors import UnderpromptError
from underprompt.masking.files import Format, annotate_lines, mask_file
from underprompt.masking.files.delimited import mask_csv
from underprompt.masking.files.nested import mask_json
from underprompt.masking.files.source import CHUNK, MAX_RECORD
from underprompt.masking.masker import Masker

MASKER = Masker()
EMAIL = "ana@example.com"
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def masked(text, file_format=None):
    return "".join(mask_file(io.StringIO(text, newline=""), MASKER, file_format))


def cut(text, size):
    return [text[start : start + size] for start in range(0, len(text), size)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        (f"{EMAIL} \0", "[email] \0"),
        (f"\ufeffHi,\r\n{EMAIL}\r", "\ufeffHi,\r\n[email]\r"),
        (f"[2024-01-02] {EMAIL}\n", "[2024-01-02] [email]\n"),
        (f"[1] {EMAIL}\n", "[1] [email]\n"),
        ("Hi there, my phone\n612 345 678, thanks\n", "Hi there, my phone\n[phone], thanks\n"),
        ("Hola,\xa0vivo en\nC/ Alcalá 142, 3º B\n", "Hola,\xa0vivo en\n[address]\n"),
        ('{"n": 1.50,\t"e":1E3, "phone": 612345678}', '{"n": 1.50,\t"e":1E3, "phone": "[phone]"}'),
        ('\ufeff[4111111111111111, "\\u00e9"]\r\n', '\ufeff["[card]", "\\u00e9"]\r\n'),
        ('["é ana\\u0040example.com\\n"]', '["é [email]\\n"]'),
        (
            '{"passport": ["K1", null], "b": "K1"}\n{}\n',
            '{"passport": ["[passport]", null], "b": "K1"}\n{}\n',
        ),
        ('{"password": {"value": "rose"}}', '{"password": {"value": "[secret]"}}'),
        ('{"customers": [{"name": "will"}]}', '{"customers": [{"name": "[name]"}]}'),
        (
            '{"name": "Luz", "items": [{"name": "desk"}], "apellidos": "x"}',
            '{"name": "[name]", "items": [{"name": "desk"}], "apellidos": "[name]"}',
        ),
        ("id,nombre,apellidos\n1,Luz,Toro\n", "id,nombre,apellidos\n1,[name],[name]\n"),
        ("id,nombre,phone\n1,Luz,\n", "id,nombre,phone\n1,Luz,\n"),
        (
            '[{"name": "DB_PASSWORD", "value": "rose"}, {"name": "lang", "value": "es"}]',
            '[{"name": "DB_PASSWORD", "value": "[secret]"}, {"name": "lang", "value": "es"}]',
        ),
        ('{"products": [{"name": "desk"}]}', '{"products": [{"name": "desk"}]}'),
        ('{"a@example.com": 1, "b@example.com": 2}', '{"[email]": 1, "[email] 2": 2}'),
        ('total;passport\r\n1,50;"K1"\r\n\r\n2,00;', 'total;passport\r\n1,50;"[passport]"\r\n\r\n2,00;'),
        ("Report,,\n\nid,passport,n\n1,K1,5\n", "Report,,\n\nid,passport,n\n1,[passport],5\n"),
        ("Exported:,today\nid,passport\n1,K1\n", "Exported:,today\nid,passport\n1,[passport]\n"),
        ("sep=|\nid|passport\n1|K1\n", "sep=|\nid|passport\n1|[passport]\n"),
        ("key\tvalue\npassword\trose\nlang\tes\n", "key\tvalue\npassword\t[secret]\nlang\tes\n"),
    ],
)
def test_the_format_is_told_and_only_values_change(text, expected):
    assert masked(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"id,{EMAIL}\n1,x\n", "id,[email]\n1,x\n"),
        (f"1,{EMAIL},email\n2,{EMAIL},web\n", "1,[email],email\n2,[email],web\n"),
        ("channel,n,m\nemail,5,1\nweb,2,1\n", "channel,n,m\nemail,5,1\nweb,2,1\n"),
        (
            "who,papers,life\nid,passport,dob\n1,K1,x\n",
            "who,papers,life\nid,passport,dob\n1,[passport],[birth date]\n",
        ),
        ("id,n\n1,5\n\nMore\nid,n,passport\n1,5,K1\n", "id,n\n1,5\n\nMore\nid,n,passport\n1,5,[passport]\n"),
        ("surname,by,n\n\nhill,email,1\nlane,,2\n", "surname,by,n\n\n[name],email,1\n[name],,2\n"),
        ("Ours\nAll\nNew\nid;passport\n1;K1\n", "Ours\nAll\nNew\nid;passport\n1;[passport]\n"),
        ("by,address\ncard,Mill Street\nweb,x\n", "by,address\ncard,[address]\nweb,[address]\n"),
        ("id,passport\n1,K1\nid,passport\n", "id,passport\n1,[passport]\nid,passport\n"),
        ("full_name\nhill, rose\nlane, will\n", "full_name\n[name]\n[name]\n"),
        (f'a, b\n-1, "x, ""y""\n{EMAIL}"\n', 'a, b\n-1, "x, ""y""\n[email]"\n'),
        (f"a,b\n=1+1,=x( {EMAIL} )\n", "a,b\n=1+1,'=x( [email] )\n"),
    ],
)
def test_csv(text, expected):
    assert masked(text, Format.CSV) == expected


words = st.lists(st.sampled_from([*'",;\\\n\r\t é{]1😀', f" {EMAIL} "]), max_size=5).map("".join)
leaves = st.none() | st.booleans() | st.integers(-999, 999) | st.sampled_from([0.5, 1e30]) | words
documents = st.recursive(
    leaves, lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["a", "é"]), inner), max_leaves=10
)


@seeded
@given(st.lists(documents, max_size=3), st.booleans(), st.sampled_from([None, 2]), st.integers(1, 20))
def test_json_is_the_same_however_it_is_cut(values, ascii_only, indent, size):
    text = "\n".join(json.dumps(value, ensure_ascii=ascii_only, indent=indent) for value in values)
    assert "".join(mask_json(cut(text, size), MASKER)) == text.replace(EMAIL, "[email]")


@seeded
@given(
    st.lists(st.lists(words, min_size=3, max_size=3), max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    st.integers(1, 20),
)
def test_csv_is_the_same_however_it_is_cut(rows, delimiter, quoting, size):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, quoting=quoting).writerows(rows)
    header, text = delimiter.join("abc") + "\r\n", file.getvalue()
    assert "".join(mask_csv([header, *cut(text, size)], MASKER)) == header + text.replace(EMAIL, "[email]")


@pytest.mark.parametrize("edge", [CHUNK, CHUNK - 16 * 1024])
def test_no_value_or_label_is_cut_at_a_windows_edge(edge):
    sentence = f" passport number:\nK1234567 {EMAIL} "
    expected = MASKER.mask(sentence)
    assert "K1234567" not in expected
    for shift in range(0, len(sentence), 5):
        before, after = ("so " * edge)[: edge - shift], "so " * 20_000
        assert masked(before + sentence + after, Format.TEXT) == before + expected + after


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("id,passport\n", "1,{}\n"),
        ("| passport | id |\r\n|--|--|\r\n", "| {} | 1 |\r\n"),
        ("id   passport\r", "1   {}\r"),
        ("| passport | id |\n", "| {} | 1 |\n"),
    ],
)
def test_a_long_table_in_a_text_keeps_its_header(header, row):
    def report(value):
        table = header + row.format(value) * 50_000
        return ("\nso on" * 50_000 + "\n").join(["", table, row.format("K12")])

    assert masked(report("K12"), Format.TEXT) == report("[passport]")


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("INSERT INTO guest (id, passport) VALUES ", "(1, '{}'), "),
        ('got [["id", "passport"],\n', '[1, "{}"],\n'),
        ("<table><tr><th>id</th><th>passport</th></tr>", "<tr><td>1</td><td>{}</td></tr>"),
    ],
)
def test_a_long_table_in_brackets_or_html_keeps_its_header(header, row):
    rows = 2 * CHUNK // len(row)
    expected = header + row.format("[passport]") * rows
    assert masked(header + row.format("K12") * rows, Format.TEXT).split(",") == expected.split(",")


@pytest.mark.parametrize("size", [1, 7, 1000])
@pytest.mark.parametrize(
    "text",
    [
        '[["id", "passport", "n"], [1, "«»", "K1"], [null, "«»"], [{"a": "K1"}, ["«»"], 5, "K1"]]',
        '{"columns": ["id", "passport"], "data": [[1, "«»"], [2, "«»"]], "other": [[1, "K1"]]}',
        '["passport", "n"]\n["«»", "K1"]\n',
        '{"a": [["n", "passport"], ["K1", "«»"]], "b": [["n", "m"], ["K1", "K1"]]}',
        '[[1, "card", "x"], [2, "cash", "y"]]',
        '[["authorization", "*/*"], ["accept", "*/*"]]',
        '{"fields": ["passport", "city"], "tags": ["K1", "K1"]}',
    ],
)
def test_a_header_row_labels_an_array_of_arrays(text, size):
    assert "".join(mask_json(cut(text.replace("«»", "K1"), size), MASKER)) == text.replace("«»", "[passport]")


def test_a_header_is_found_as_the_fiftieth_row():
    titles = "Report\n" * 49
    assert masked(f"{titles}id,passport\n1,K1\n", Format.CSV) == f"{titles}id,passport\n1,[passport]\n"


def test_a_person_cut_between_chunks_keeps_their_name_hidden():
    chunks = ['{"surname": "x", "n": 1', ', "name": "luz"}']
    assert "".join(mask_json(chunks, MASKER)) == '{"surname": "[name]", "n": 1, "name": "[name]"}'


@pytest.mark.parametrize(
    ("file_format", "line"), [(Format.TEXT, "a b\n"), (Format.CSV, "a,b\n"), (Format.JSON, "[1]")]
)
def test_output_starts_before_the_input_ends(file_format, line):
    file = io.StringIO(line * CHUNK * 2)
    next(filter(None, mask_file(file, MASKER, file_format)))
    assert file.tell() <= 2 * CHUNK


@pytest.mark.parametrize(
    ("file_format", "text", "cause"),
    [
        (Format.JSON, '{"a": 1,\n}', "Line 2 is not valid JSON"),
        (Format.JSON, f'{{"a": 1}}\n// {EMAIL}', "Line 2 is not valid JSON"),
        (Format.JSON, f'["{EMAIL}', "Line 1 is not valid JSON"),
        (Format.JSON, '{"a" 1}', "Line 1"),
        (None, '{"password": {"value": "rose"},}\n', "Line 1 is not valid JSON"),
        (Format.JSON, "[1}", "Line 1"),
        (Format.JSON, '{"a": [1,\n2', "stops at line 2"),
        (Format.JSON, "[" * 2000, "deep"),
        (Format.JSON, '["', "over 8,000,000"),
        (Format.CSV, "a,b\n", "over 8,000,000"),
        (Format.CSV, f'a,b\n1,"{EMAIL}\n2,3\n', "line 2 has a quote"),
        (Format.CSV, "address,passport\nx,K1\nx,K2\nFlat 1, Vigo,K3\n", "line 4 has more cells"),
        (Format.TEXT, "\0".join(EMAIL), "UTF-8"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_bad_input_names_its_cause_and_no_value(file_format, text, cause):
    if cause.startswith("over"):
        text += "x" * (MAX_RECORD + CHUNK)
    with pytest.raises(UnderpromptError, match=cause) as caught:
        masked(text, file_format)
    assert EMAIL not in str(caught.value)


def test_jsonl_gives_spans_in_code_points_and_drops_other_keys():
    lines = "\ufeff" + json.dumps({"id": 7, "text": f"😀 {EMAIL}", "note": EMAIL}) + '\r\n\n{"text": ""}'
    assert list(map(json.loads, annotate_lines(io.StringIO(lines, newline=""), MASKER))) == [
        {"id": 7, "text": "😀 [email]", "spans": [{"start": 2, "end": 17, "kind": "email"}]},
        {"id": None, "text": "", "spans": []},
    ]


@pytest.mark.parametrize("line", ["{", "[]", '{"text": 5}', "[" * 100_000], ids=len)
def test_a_bad_jsonl_line_is_named(line):
    with pytest.raises(UnderpromptError, match="Line 2"):
        list(annotate_lines(io.StringIO('{"text": ""}\n' + line), MASKER))
