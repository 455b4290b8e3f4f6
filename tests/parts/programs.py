"""Paths of the programs that tests drive. Debian's are unpacked into the cache, which needs no root."""

import os
import shlex
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path

from underprompt.postgres.embedded.cache import cached

LAUNCHER = """\
#!/bin/sh
root={root}
export LD_LIBRARY_PATH="$root/usr/lib/{arch}:$root/lib/{arch}:$root/usr/lib/{arch}/pulseaudio"
export FONTCONFIG_FILE="$root/fonts.conf"
exec "$root/{program}" "$@"
"""
FONTS = """\
<fontconfig>
  <dir>/usr/share/fonts</dir>
  <dir prefix="relative">usr/share/fonts</dir>
  <cachedir prefix="xdg">fontconfig</cachedir>
  <include ignore_missing="yes">/etc/fonts/conf.d</include>
  <include ignore_missing="yes" prefix="relative">etc/fonts/conf.avail</include>
</fontconfig>
"""


def chromium():
    return _on_path("chromium") or _from_debian("usr/lib/chromium/chromium", "chromium", "fonts-dejavu-core")


def pgbouncer():
    return _on_path("pgbouncer") or _from_debian("usr/sbin/pgbouncer", "pgbouncer")


def _on_path(name):
    found = shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin"]))
    return Path(found) if found else None


def _from_debian(program, *packages):
    name = Path(program).name

    def unpack(root):
        assert shutil.which("apt-get"), f"{name} is not on PATH, and there is no apt-get: install {name}"
        with tempfile.TemporaryDirectory() as scratch:
            for package in _download(Path(scratch), packages):
                _run("dpkg-deb", "--extract", package, root)
        (root / "fonts.conf").write_text(FONTS)
        arch = sysconfig.get_config_var("MULTIARCH")
        (root / name).write_text(LAUNCHER.format(root=shlex.quote(str(root)), arch=arch, program=program))
        (root / name).chmod(0o755)

    return cached(f"debian-{name}", unpack) / name


def _download(folder, packages):
    """The packages, and whatever they need that this machine lacks."""
    for part in ("lists", "archives"):
        (folder / part / "partial").mkdir(parents=True)
    apt = ["apt-get", "--quiet", "--yes"]
    for option in (f"Dir::State::Lists={folder}/lists", f"Dir::Cache={folder}", "Debug::NoLocking=1"):
        apt += ["--option", option]
    _run(*apt, "update")
    _run(*apt, "install", "--download-only", "--reinstall", "--no-install-recommends", *packages)
    return sorted(folder.glob("archives/*.deb"))


def _run(*command):
    done = subprocess.run(command, umask=0o022, capture_output=True, text=True)
    assert done.returncode == 0, f"{command[0]} failed: {done.stderr}"
