import json
import zipfile

import docx
import openpyxl
import pytest
from helpers import write

from kgbuilder.reading.corpus import list_files, read_documents
from kgbuilder.reading.documents import MAX_DOCUMENT, Source
from ontology.errors import MetaphorKGError

FULL_LINE = "結婚以後才知道柴米油鹽每一樣都要錢而且房貸車貸加上小孩的學費全部都變成了我的重"
PTT = f"""作者amy123 (小艾)看板marriage標題[求助] 好累時間Sat Mar 24 10:00:00 2018
※ 引述《zed999 (阿志)》之銘言：
: 別人寫的句子
\x1b[1;33m我們冷戰很久了\x1b[m
不知道怎麼辦
{FULL_LINE}
擔，我想問 bob456 的意見
--
這是簽名檔
--
※ 發信站: 批踢踢實業坊(ptt.cc), 來自: 192.0.2.7
※ 文章網址: https://www.ptt.cc/bbs/marriage/M.1521900000.A.001.html
推 bob456: 先好好談 03/24 10:05
→ bob456: 不要放棄 03/24 10:06
噓 cat789: amy123 想太多 03/24 10:07
"""


def read(path, **options):
    source = Source(path, path.name, **options)
    return list(read_documents(source)), source


def texts(path, **options):
    return [[unit.text for unit in document.units] for document in read(path, **options)[0]]


@pytest.mark.parametrize("encoding", ["cp950", "utf-8-sig", "utf-16"])
def test_a_raw_ptt_page_keeps_only_what_was_written(tmp_path, encoding):
    second = PTT.replace("A.001", "A.002")
    path = write(tmp_path / "a.txt", (PTT + second).replace("\n", "\r\n"), encoding)
    (post, other), source = read(path)
    assert [(unit.text, unit.is_comment) for unit in post.units] == [
        (f"我們冷戰很久了\n不知道怎麼辦\n{FULL_LINE}擔，我想問 […] 的意見", False),
        ("先好好談\n不要放棄", True),
        ("[…] 想太多", True),
    ]
    assert (post.name, other.name) == ("M.1521900000.A.001", "M.1521900000.A.002")
    assert post.metadata == {
        "board": "marriage",
        "title": "[求助] 好累",
        "date": "2018-03-24",
        "year": "2018",
    }
    assert (source.dropped["quoted lines"], source.dropped["signatures"]) == (2, 2)


def test_crawler_json(tmp_path):
    article = {
        "article_id": "M.1.A.1",
        "article_title": "好累",
        "author": "amy123 (小艾)",
        "board": "marriage",
        "content": "※ 引述《zed999 (阿志)》之銘言： : 別人寫的 我們冷戰很久了 不知道怎麼辦",
        "date": "Sat Mar 24 10:00:00 2018",
        "ip": "192.0.2.7",
        "messages": [{"push_tag": "推", "push_userid": "bob456", "push_content": "先好好談"}],
    }
    path = write(tmp_path / "a.json", json.dumps({"articles": [{"error": "invalid url"}, article]}))
    (post,), source = read(path)
    assert [unit.text for unit in post.units] == ["我們冷戰很久了\n不知道怎麼辦", "先好好談"]
    assert source.dropped["error records"] == 1
    assert "amy123" not in repr(post) and "192.0" not in repr(post)


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("text,board,author\n我們冷戰三天了,婚姻,amy123\n", "utf-8-sig"),
        ("論壇語料\r\n\r\nTEXT;board;作者\r\n我們冷戰三天了;婚姻;amy123\r\n;;\r\n", "cp950"),
        ("內文\tboard\n我們冷戰三天了\t婚姻\n", "utf-16"),
    ],
)
def test_a_table_as_people_save_it(tmp_path, content, encoding):
    (document,), _ = read(write(tmp_path / "a.csv", content, encoding))
    assert (document.units[0].text, document.metadata) == ("我們冷戰三天了", {"board": "婚姻"})


def test_odd_text_in_utf_8_is_not_taken_for_another_encoding(tmp_path):
    path = write(tmp_path / "a.jsonl", '{"text": "Ruë Sävé-Saçtédö"}\n{"text": "We met."}')
    assert texts(path)[0] == ["Ruë Sävé-Saçtédö"]


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Forum posts"], [], ["Year", "Body"], [2021, "We drifted apart."]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    (document,), _ = read(tmp_path / "a.xlsx")
    assert (document.units[0].text, document.metadata) == ("We drifted apart.", {"Year": "2021"})


def test_bad_rows_are_all_named_and_the_rest_are_read(tmp_path):
    documents, source = read(write(tmp_path / "a.jsonl", '{"text":"a b"}\n{oops\n{"text":5}\n'))
    assert len(documents) == 1
    assert [problem.row for problem in source.problems] == [2, 3]


def test_a_missing_text_column_lists_the_columns(tmp_path):
    path = write(tmp_path / "a.csv", "story,year\nWe drifted apart.,2020\n")
    with pytest.raises(MetaphorKGError, match=r"story, year.*--text-column"):
        read(path)
    assert texts(path, text_column="Story") == [["We drifted apart."]]


def test_docx(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("我們冷")
    paragraph.add_run("戰三天了").bold = True
    document.add_table(1, 1).cell(0, 0).text = "表格裡的重擔"
    document.save(tmp_path / "a.docx")
    assert texts(tmp_path / "a.docx") == [["我們冷戰三天了\n表格裡的重擔"]]


def test_tei(tmp_path):
    content = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>T</title></teiHeader>
    <text><body><p>We <hi>drifted</hi>
       apart.<note>An editor's note</note></p><p>It ended.</p></body></text></TEI>"""
    assert texts(write(tmp_path / "a.xml", content)) == [["We drifted apart.\nIt ended."]]


def test_ckip_and_conllu_keep_their_segmentation(tmp_path):
    ckip = write(tmp_path / "a.txt", "經濟(Na)　重擔(Na)　落在(VCL)　我(Nh)　。(PERIODCATEGORY)\n")
    words = enumerate("經濟 重擔 落在 我 。".split(), 1)
    lines = "".join(f"{n}\t{w}\t_\tX\t_\t_\t0\t_\t_\tSpaceAfter=No\n" for n, w in words)
    for path in (ckip, write(tmp_path / "a.conllu", f"# sent_id = 1\n{lines}\n")):
        (unit,) = read(path)[0][0].units
        assert (unit.text, unit.lengths) == ("經濟重擔落在我。", (2, 2, 2, 1, 1))


def test_english_is_unwrapped_and_loses_quotes_and_addresses(tmp_path):
    content = (
        "> what somebody else said\n"
        "We had been together for the better part of six years when we drifted\n"
        "apart, so write to me@example.org or see https://example.org/a for more.\n"
    )
    assert texts(write(tmp_path / "a.txt", content)) == [
        [
            "We had been together for the better part of six years when we drifted apart, "
            "so write to […] or see […] for more."
        ]
    ]


def test_plain_text_can_be_split(tmp_path):
    path = write(tmp_path / "a.txt", "一句\n兩句\n\n三句\n")
    assert [len(texts(path, split=s)) for s in ("file", "paragraph", "line")] == [1, 2, 3]


def test_a_folders_clutter_is_no_corpus(tmp_path):
    for name in ("a.txt", "sub/b.TXT", "README.md", "LICENSE.txt", ".x.txt", "~$c.docx", "d.png"):
        write(tmp_path / name, "text")
    assert [path.name for path in list_files(tmp_path)[0]] == ["a.txt", "b.TXT"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", '[{"text": "cut', "not valid JSON"),
        ("a.xlsx", "plain text", "not a whole .xlsx"),
        ("a.docx", "plain text", "not a whole .docx"),
        ("a.xml", "<TEI><text>", "not well-formed"),
        ("a.pdf", "%PDF", "does not read .pdf"),
        ("a.csv", 'text\n"never closed\n', "quotation mark"),
    ],
)
def test_an_unreadable_file_is_named_with_its_cause(tmp_path, name, content, cause):
    with pytest.raises(MetaphorKGError, match=f"{name}.*{cause}"):
        read(write(tmp_path / name, content))


def test_limits_are_refused_by_name(tmp_path):
    with pytest.raises(MetaphorKGError, match="20,000,000"):
        read(write(tmp_path / "long.txt", "a" * (MAX_DOCUMENT + 1)))
    with (
        zipfile.ZipFile(tmp_path / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bomb,
        bomb.open("xl/sharedStrings.xml", "w") as member,
    ):
        for _ in range(201):
            member.write(bytes(10**6))
    with pytest.raises(MetaphorKGError, match="limit of 200 MB"):
        read(tmp_path / "bomb.xlsx")


def test_the_public_samples_of_dcard_and_tei(data):
    for path in list_files(data / "formats")[0]:
        documents, source = read(path)
        assert documents and not source.problems
        assert not {"author", "school", "department"} & set(documents[0].metadata)
