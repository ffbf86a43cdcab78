import json

import pytest

from scope_ls.project.files.contents import NOTEBOOK_SIZE_LIMIT, SIZE_LIMIT, decode
from tests.support.workdir import FIXABLE, FIXED, UNDEFINED, notebook

PROGRAM = "\ndef f():\n\treturn 'é', missing\n"


@pytest.mark.parametrize(
    "data",
    [
        PROGRAM.encode(),
        PROGRAM.encode("utf-8-sig"),
        PROGRAM.replace("\n", "\r\n").encode(),
        PROGRAM.replace("\n", "\r").encode(),
        PROGRAM.rstrip().encode(),
        PROGRAM.replace("é", "\U0001f40d").encode(),
        ("\f" + PROGRAM).encode(),
        ("# coding: latin-1" + PROGRAM).encode("latin-1"),
        ("# -*- coding: cp1252 -*- é" + PROGRAM).replace("\n", "\r").encode("cp1252"),
    ],
)
def test_files_as_people_save_them(project, data):
    project.write({"a.py": data})
    (finding,) = project.findings()
    assert (finding["line"], finding["column"], finding["end_column"]) == (3, 14, 21)
    text, encoding = decode(data)
    assert text.encode(encoding) == data


@pytest.mark.parametrize(
    ("data", "line", "words"),
    [
        (b"x = 1\r\ny = '\xe9'\n", 2, "byte 0xe9 as utf-8"),
        ("x = 1\n".encode("utf-16"), 1, "save the file as UTF-8"),
        (b"# coding: klingon\n", 1, "unknown encoding: klingon"),
        (b"# coding: hex\n", 1, "not a text encoding"),
        (b"\xef\xbb\xbf# coding: latin-1\n", 1, "encoding problem"),
        (b"x = 1\0\n", 1, "null byte"),
    ],
)
def test_what_cannot_be_decoded_gets_one_finding(project, data, line, words):
    project.write({"a.py": data, "b.py": UNDEFINED})
    bad, good = project.findings()
    assert (bad["rule"], bad["severity"], bad["line"]) == ("syntax-error", "error", line)
    assert words in bad["message"]
    assert good["path"] == "b.py"


def test_a_file_past_the_limit_is_refused_unread(project):
    project.write({"a.py": UNDEFINED})
    with open("huge.py", "wb") as file:
        file.truncate(SIZE_LIMIT + 1)
    status, out, err = project.run("check", "--format", "json")
    assert status == 2
    assert [finding["path"] for finding in json.loads(out)] == ["a.py"]
    assert err == "scope-ls: huge.py: too large: the size limit is 16 MiB\n"


def test_standard_input_has_the_same_limit(project):
    status, _, err = project.start("check", "-", stdin=b"\n" * (SIZE_LIMIT + 1))
    assert status == 2
    assert "16 MiB" in err


def with_plots(code):
    plot = {"output_type": "display_data", "data": {"image/png": "A" * (SIZE_LIMIT + 1)}}
    return notebook(code).replace('"outputs": []', f'"outputs": [{json.dumps(plot)}]')


def test_the_outputs_of_a_notebook_do_not_count(project):
    text = with_plots(FIXABLE)
    piped = project.start("check", "-", "--stdin-filename", "n.ipynb", stdin=text.encode())
    assert (piped.status, "nonlocal-without-binding" in piped.out) == (1, True)
    project.write({"n.ipynb": text})
    assert project.run("check", "--fix").status == 0
    is_as_expected = project.read("n.ipynb") == with_plots(FIXED)  # too long for pytest to compare
    assert is_as_expected


def test_a_notebook_has_a_limit_for_its_code_and_one_for_its_file(project):
    project.write({"code.ipynb": notebook("x" * (SIZE_LIMIT + 1))})
    with open("file.ipynb", "wb") as file:
        file.truncate(NOTEBOOK_SIZE_LIMIT + 1)
    status, _, err = project.run("check", "--format", "json")
    assert status == 2
    assert err.splitlines() == [
        "scope-ls: code.ipynb: too large: the size limit of its code is 16 MiB",
        "scope-ls: file.ipynb: too large: the size limit is 512 MiB",
    ]
