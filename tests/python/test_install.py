"""Each way of installing, used from outside the checkout."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

TOP = Path(__file__).parents[2]
CHAINS = "0.8000\n0.6667\n0.5714\n"  # 0.4 / (0.4 + p)


def run(*words, cwd=TOP, **variables):
    outer = ("PYTHONPATH", "MAKEFLAGS", "MAKELEVEL")
    environment = {k: v for k, v in os.environ.items() if k not in outer} | variables
    done = subprocess.run(
        words, cwd=cwd, env=environment, text=True, capture_output=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files_in(folder):
    return {str(x.relative_to(folder)) for x in folder.rglob("*") if not x.is_dir()}


def check_main_job(command, folder):
    shutil.copy(TOP / "graph.mtx", folder)
    job = ("graph.mtx", "50", "--json", "--device", "cpu")
    found = json.loads(run(command, *job, cwd=folder))["top"]
    expected = json.loads(run(os.environ["MATPOW_COMMAND"], *job))["top"]
    assert len(found) == 10 and found == expected


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed") / "with space"
    run("make", "install", f"PREFIX={folder}")
    return folder


def flags(prefix, *options):
    place = str(prefix / "lib/pkgconfig")
    words = ("pkg-config", "--cflags", "--libs", *options, "matpow")
    return shlex.split(run(*words, PKG_CONFIG_PATH=place))


def test_the_installed_command_runs_the_main_job(prefix, tmp_path):
    check_main_job(prefix / "bin/matpow_gpu", tmp_path)


def test_the_libraries_export_what_the_header_declares(prefix):
    header = re.sub(
        r"/\*.*?\*/", "", (prefix / "include/matpow.h").read_text(), flags=re.DOTALL
    )
    declared = set(re.findall(r"\b(matpow_\w+)\(", header))
    for option, name in ("-D", "libmatpow.so"), ("-g", "libmatpow.a"):
        lines = run("nm", option, "--defined-only", prefix / "lib" / name)
        assert set(re.findall(r"^\w+ \w (\S+)$", lines, re.MULTILINE)) == declared


def test_the_example_links_to_the_shared_library_by_its_soname(prefix, tmp_path):
    program, rpath = tmp_path / "plan", f"-Wl,-rpath,{prefix}/lib"
    run(
        "cc",
        "-Wall",
        "-Werror",
        "examples/plan.c",
        *flags(prefix),
        rpath,
        "-o",
        program,
    )
    assert re.search(r"NEEDED.*libmatpow\.so\.\d", run("readelf", "-d", program))
    assert run(program, cwd=tmp_path) == CHAINS


def test_the_example_links_to_the_static_library(prefix, tmp_path):
    program = tmp_path / "plan"
    static = [
        x.replace("-lmatpow", "-l:libmatpow.a") for x in flags(prefix, "--static")
    ]
    run(os.environ.get("CC", "cc"), "examples/plan.c", *static, "-o", program)
    assert "libmatpow" not in run("readelf", "-d", program)
    assert run(program, cwd=tmp_path, LD_LIBRARY_PATH="") == CHAINS


def test_the_example_runs_on_its_own_gpu_arrays(prefix, tmp_path):
    program, rpath = tmp_path / "plan", f"-Wl,-rpath,{prefix}/lib"
    cuda = (
        f"-I{os.environ['CUDA_HOME']}/include",
        f"-L{os.environ['LD_LIBRARY_PATH']}",
    )
    source = ("-Wall", "-Werror", "examples/plan_on_device.c")
    run("cc", *source, *flags(prefix), *cuda, "-l:libcuda.so.1", rpath, "-o", program)
    assert run(program, cwd=tmp_path) == CHAINS


def test_a_staged_install_names_its_prefix_and_is_removed_whole(prefix, tmp_path):
    place = (f"DESTDIR={tmp_path}", "PREFIX=/opt/matpow")
    run("make", "install", *place)
    staged = tmp_path / "opt/matpow"
    assert files_in(staged) == files_in(prefix)
    assert "share/man/man1/matpow_gpu.1" in files_in(staged)
    assert "share/bash-completion/completions/matpow_gpu" in files_in(staged)
    assert "-I/opt/matpow/include" in flags(staged)
    run("make", "uninstall", *place)
    assert not files_in(tmp_path)


def check_package(source, folder, **variables):
    """In a new environment, which has numpy and no scipy."""
    run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    python = folder / "venv/bin/python"
    pip = (sys.executable, "-m", "pip", "--python", python)
    run(*pip, "install", "--no-compile", source, cwd=folder, **variables)
    check_main_job(folder / "venv/bin/matpow_gpu", folder)
    script = """if True:
        import importlib.metadata, importlib.resources, matpow
        assert matpow.__version__ == importlib.metadata.version("matpow")
        assert importlib.resources.files(matpow).joinpath("py.typed").is_file()
        print(matpow.power([[1.0, 1], [1, 0]], 50)[0, 1])
        print(f"{matpow.walk([[0.9, 0.1], [0.4, 0.6]], 50, damping=1).scores[0]:.4f}")
    """
    assert run(python, "-I", "-c", script, cwd=folder) == "12586269025.0\n0.8000\n"


def test_pip_installs_a_wheel(tmp_path):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, TOP)
    [wheel] = tmp_path.glob("matpow-*-abi3-*.whl")
    check_package(wheel, tmp_path)


def test_pip_installs_from_a_git_url(tmp_path):
    """Of the tree as it stands, and built as on a machine with no CUDA toolkit."""
    repository = tmp_path / "repository"
    shutil.copytree(
        TOP, repository, ignore=shutil.ignore_patterns(".git", ".deps", "build")
    )
    author = ("-c", "user.name=Test", "-c", "user.email=test@localhost")
    for words in (
        ("init",),
        ("add", "."),
        (*author, "commit", "--no-gpg-sign", "-m", "All"),
    ):
        run("git", *words, cwd=repository)
    check_package(
        f"git+{repository.as_uri()}", tmp_path, CFLAGS="-O0", CUDA_HOME="none"
    )
