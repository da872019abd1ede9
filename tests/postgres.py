"""A private PostgreSQL on loopback, started from its binaries once for a whole test run."""

import atexit
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from functools import cache
from itertools import count
from pathlib import Path
from textwrap import dedent

import psycopg
import pytest

PASSWORD = "open-sesame"
# PostgreSQL refuses to run as root.
ACCOUNT = {"user": "nobody"} if hasattr(os, "geteuid") and os.geteuid() == 0 else {}


def binaries():
    """The folder that holds the server's programs, which Debian keeps off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    initdb = shutil.which("initdb") or (debian and debian[-1])
    return Path(initdb).resolve().parent if initdb else None


class Postgres:
    def __init__(self):
        self._folder, self._numbers = Path(tempfile.mkdtemp(prefix="footfall-postgres-")), count()
        atexit.register(self._remove)
        if ACCOUNT:
            shutil.chown(self._folder, **ACCOUNT)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        (self._folder / "password").write_text(PASSWORD)
        (self._folder / "password").chmod(0o644)
        self._run(
            "initdb", "-N", "-U", "footfall", "-A", "password", "--pwfile=password", "-EUTF8", "--no-locale"
        )
        with (self._folder / "data/postgresql.conf").open("a") as settings:
            settings.write(
                f"port = {self.port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\n"
            )
        self.start()

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log=log")

    def stop(self, check=True):
        """As abruptly as a crash."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate", check=check)

    def url(self, database):
        return f"postgresql://footfall:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"games{next(self._numbers)}"
        sql(self.url("postgres"), f"CREATE DATABASE {name}")
        return self.url(name)

    def _run(self, program, *arguments, check=True):
        command = [binaries() / program, "--pgdata=data", *arguments]
        done = subprocess.run(command, cwd=self._folder, capture_output=True, text=True, **ACCOUNT)
        assert not (check and done.returncode), done.stdout + done.stderr

    def _remove(self):
        self.stop(check=False)
        shutil.rmtree(self._folder)


@cache
def server():
    if not binaries():
        pytest.skip("PostgreSQL is not installed: initdb is neither on the PATH nor in /usr/lib/postgresql.")
    return Postgres()


def sql(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


@pytest.fixture
def postgres_url():
    """The URL of an empty database."""
    return server().new_database()


@contextmanager
def pooled(url):
    """The URL of that database behind a PgBouncer in transaction mode, with one session for all."""
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if not program:
        pytest.skip("PgBouncer is not installed.")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings = f"""
        [databases]
        * = host=127.0.0.1 port={server().port} user=footfall password={PASSWORD}
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = {port}
        unix_socket_dir =
        auth_type = any
        pool_mode = transaction
        default_pool_size = 1"""
    with tempfile.NamedTemporaryFile("w") as file:
        print(dedent(settings), file=file, flush=True)
        Path(file.name).chmod(0o644)
        with subprocess.Popen([program, file.name], stderr=subprocess.PIPE, **ACCOUNT) as process:
            try:
                assert any(b"process up" in line for line in process.stderr)
                yield url.replace(f":{server().port}/", f":{port}/")
            finally:
                process.kill()
