"""A script that installs conda-forge packages: `PREFIX SPEC...`. On failure it prints the cause."""

import asyncio
import sys
from pathlib import Path

# A network that drops packets must end in an error too.
_INDEX_SECONDS = 120


async def install_packages(prefix: Path, specs: list[str]) -> None:
    from rattler import Gateway, VirtualPackage, install, solve

    downloads = prefix.parent / "downloads"
    solving = solve(
        ["conda-forge"],
        specs,
        gateway=Gateway(cache_dir=downloads / "index"),
        virtual_packages=VirtualPackage.detect(),
    )
    records = await asyncio.wait_for(solving, _INDEX_SECONDS)
    await install(records, prefix, cache_dir=downloads / "packages", show_progress=False)


if __name__ == "__main__":
    try:
        asyncio.run(install_packages(Path(sys.argv[1]), sys.argv[2:]))
    except Exception as error:  # py-rattler's errors share no base class.
        root_cause = str(error).split("Caused by:")[-1]
        print(" ".join(root_cause.split())[:200] or "no answer")
        sys.exit(1)
