"""The code and the commands that the manuals show."""

import os
import re
import shlex
import subprocess
import textwrap
from pathlib import Path

import matpow

TOP = Path(__file__).parents[2]


def manual(name):
    return (TOP / "docs" / name).read_text()


def test_the_python_manual_prints_what_it_says(capsys):
    [code] = re.findall(r"```python\n(.*?)```", manual("python.md"), re.DOTALL)
    exec(code, {})  # noqa: S102 (the manual's own)
    promised = re.findall(r"^print\(.*\) +# (.*)$", code, re.MULTILINE)
    assert len(promised) > 8 and capsys.readouterr().out.splitlines() == promised


def test_the_python_manual_names_every_call_and_option():
    text = manual("python.md")
    calls = [x for x in matpow.__all__ if x.islower() and not x.startswith("_")]
    assert not [x for x in calls if f"matpow.{x}(" not in text]
    assert not [
        x for x in matpow._power.Options.__annotations__ if f"`{x}=" not in text
    ]


def test_the_library_manual_quotes_its_example():
    [code] = re.findall(r"```c\n(.*?)```", manual("library.md"), re.DOTALL)
    assert textwrap.indent(code, "    ") in (TOP / "examples/plan.c").read_text()


def test_the_profiling_manual_lists_every_family_and_its_commands_run(tmp_path):
    text = manual("profiling.md")
    sources = "".join(path.read_text() for path in TOP.glob("src/plan/*.c"))
    families = set(re.findall(r'const Family \w+ = \{"(\w+)"', sources))
    assert len(families) > 8 and not [x for x in families if f"`{x}`" not in text]
    (tmp_path / "graph.mtx").write_text(
        "%%MatrixMarket matrix coordinate pattern general\n3 3 3\n1 2\n2 3\n3 1\n"
    )
    lines = set(re.findall(r"\./matpow_gpu ([^`#\n]*[^`#\n ])", text))
    assert len(lines) > 6
    for line in lines:
        words = os.environ["MATPOW_COMMAND"], *shlex.split(line)
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, check=False)
        assert done.returncode == 0 and done.stdout, (line, done.stderr)


def test_the_make_targets_of_the_manuals_exist():
    rules = subprocess.run(
        ("make", "-npq", "MAKEFLAGS=", "nothing"),
        cwd=TOP,
        capture_output=True,
        text=True,
        check=False,
    ).stdout
    names = "library.md", "python.md", "scaling.md", "testing.md"
    shown = set(
        re.findall(r"(?:`|    )make ([a-z][a-z-]+)", "".join(map(manual, names)))
    )
    assert len(shown) > 9 and shown <= set(
        re.findall(r"^([a-z-]+):", rules, re.MULTILINE)
    )
