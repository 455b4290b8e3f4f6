"""A script that installs conda-forge packages: `PREFIX SPEC...`. On failure it prints the cause."""

import asyncio
import sys
from pathlib import Path


async def install_packages(prefix: Path, specs: list[str]) -> None:
    from rattler import Gateway, VirtualPackage, install, solve

    downloads = prefix.parent / "downloads"
    records = await solve(
        ["conda-forge"],
        specs,
        gateway=Gateway(cache_dir=downloads / "index"),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(records, prefix, cache_dir=downloads / "packages", show_progress=False)


if __name__ == "__main__":
    try:
        asyncio.run(install_packages(Path(sys.argv[1]), sys.argv[2:]))
    except Exception as error:  # py-rattler's errors share no base class.
        print(" ".join(str(error).split())[:200])
        sys.exit(1)
