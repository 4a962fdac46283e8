"""Servers of a test's own, on loopback: a PgBouncer, and a PostgreSQL that wants a password."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.harness.loopback.balancer import free_port, is_listening

_OWNER = "nobody" if os.name == "posix" and os.getuid() == 0 else None  # Both refuse to be root.


def _program(name):
    debian = ["/usr/sbin", *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin")))]
    if found := shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), *debian])):
        return found
    give_up = pytest.fail if os.environ.get("TEST_NEEDS_SERVERS") else pytest.skip
    return give_up(f"there is no {name} to test with: install it")


@contextmanager
def _folder():
    """pytest's own folders are shut to other users, and too deep for a socket."""
    with tempfile.TemporaryDirectory() as folder:
        if _OWNER:
            shutil.chown(folder, _OWNER)
        yield Path(folder)


def _run(folder, program, arguments):
    subprocess.run([_program(program), *arguments.split()], cwd=folder, user=_OWNER, check=True)


@contextmanager
def _serving(folder, program, arguments, is_ready):
    command = [_program(program), *arguments.split()]
    with subprocess.Popen(command, cwd=folder, user=_OWNER) as server:
        try:
            while not is_ready():
                assert server.poll() is None, f"{program} did not start"
                time.sleep(0.02)
            yield
        finally:
            server.send_signal(signal.SIGQUIT if program == "postgres" else signal.SIGKILL)


@contextmanager
def pgbouncer(url, pool_mode, **settings):
    """Yield the URL that reaches the same database through a PgBouncer."""
    target, port = urlsplit(url), free_port()
    assert target.hostname == "127.0.0.1"
    password = f"password={target.password}" if target.password else ""
    settings |= {"pool_mode": pool_mode, "listen_addr": "127.0.0.1", "listen_port": port}
    lines = [
        "[databases]",
        f"* = host=127.0.0.1 port={target.port} user={target.username} {password}",
        "[pgbouncer]",
        "auth_type = any",
        "unix_socket_dir =",
        *(f"{name} = {value}" for name, value in settings.items()),
    ]

    with _folder() as folder:
        (folder / "pgbouncer.ini").write_text("\n".join(lines) + "\n")
        with _serving(folder, "pgbouncer", "pgbouncer.ini", lambda: is_listening(port)):
            yield url.replace(f":{target.port}/", f":{port}/")


@contextmanager
def guarded_postgres(user, password):
    """Yield the port and the socket's folder of a server with SCRAM, and TLS on offer."""
    port = free_port()
    with _folder() as folder:
        (folder / "password").write_text(password)
        setup = f"-D data -U {user} -A scram-sha-256 --pwfile password -E UTF8 --no-locale -N"
        _run(folder, "initdb", setup)
        files = "-keyout data/server.key -out data/server.crt"
        _run(folder, "openssl", f"req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 {files}")

        def is_ready():
            command = [_program("pg_isready"), "-q", "-h", folder, "-p", str(port), "-U", user]
            return subprocess.run(command).returncode == 0

        options = f"-D data -h 127.0.0.1 -p {port} -k {folder} -c ssl=on -c fsync=off"
        with _serving(folder, "postgres", options, is_ready):
            yield port, folder
