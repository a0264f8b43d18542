"""Has make build the extension and the command, and puts them in the wheel."""

import os
import subprocess
import sys
import sysconfig
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

NATIVE = "matpow/_native.abi3.so"


class Make(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            sys.exit(
                "For a working copy, `make python` and put build/python on PYTHONPATH."
            )
        # GMP's header is all that may be missing: the library comes with the compiler.
        subprocess.run(["scripts/fetch-deps", "gmp"], cwd=self.root, check=True)
        jobs = f"-j{len(os.sched_getaffinity(0))}"
        make = ["make", jobs, f"PYTHON={sys.executable}", "python", "matpow_gpu"]
        subprocess.run(make, cwd=self.root, check=True)
        platform = sysconfig.get_platform().replace("-", "_")
        build_data["tag"] = f"cp311-abi3-{platform}"
        build_data["pure_python"] = False
        build_data["force_include"][f"build/python/{NATIVE}"] = NATIVE
        build_data["shared_scripts"]["matpow_gpu"] = "matpow_gpu"
