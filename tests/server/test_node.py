"""The generated TypeScript types, and the manual's client, with Node's own tools."""

import json
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from server.combat import Combat, Duel
from server.serving import FLEE, FORD, PATIENCE, SECRET, WALK, Table, eventually, fetch, running, serving

from footfall.adapters.server import HOST, Server
from footfall.adapters.stores import open_store
from footfall.core import Paint, Reveal, Undo

ROOT = Path(__file__).parents[2]
PACKAGES = "openapi-typescript@7 json-schema-to-typescript@16 typescript@5 fast-json-patch@3 ws@8"

pytestmark = pytest.mark.skipif(not shutil.which("npm"), reason="Node is not installed")


@pytest.fixture
def project(tmp_path):
    """A folder with the packages in it."""
    folder = ROOT / "build" / "node"
    if not (folder / "node_modules" / ".bin").exists():
        install = ["npm", "install", "--silent", "--no-package-lock", "--prefix", folder, *PACKAGES.split()]
        subprocess.run(install, check=True)
    (tmp_path / "node_modules").symlink_to(folder / "node_modules")
    return tmp_path


def tool(project, name, *arguments):
    ran = subprocess.run(
        [f"node_modules/.bin/{name}", *arguments], cwd=project, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


@pytest.mark.parametrize(
    ("generator", "document"), [("openapi-typescript", "openapi.json"), ("json2ts", "schema.json")]
)
def test_generated_types_take_good_requests_and_no_wrong_ones(project, generator, document):
    with serving(extensions=[Combat, Duel]) as table:
        schema = fetch(f"{table.url}/{document}")[1]
    (project / document).write_text(json.dumps(schema))
    types = tool(project, generator, document)
    assert "never[]" not in types
    for name in schema.get("components", {}).get("schemas", ()):
        types += f'export type {name} = components["schemas"]["{name}"];\n'
    (project / "types.ts").write_text(types)
    shutil.copy(Path(__file__).with_name("typed.ts"), project)
    tool(project, "tsc", "--strict", "--noEmit", "--lib", "es2022", "typed.ts")


def test_the_manuals_client_keeps_a_true_copy_through_a_restart_until_it_is_revoked(project):
    def check(ann):
        truth = {part: ann.play({"ask": part})[part] for part in ("state", "board")}
        copies = (copy for copy in map(json.loads, client.stdout) if "ok" not in copy)
        assert next(copy for copy in copies if copy["state"]["version"] == truth["state"]["version"]) == truth

    shutil.copy(ROOT / "docs" / "client.mjs", project)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with open_store(project / "games.db") as store, ExitStack() as cleanup:
        with Server(store, secret=SECRET) as server, running(server) as url:
            server.open("ford", FORD)
            command = ["node", "client.mjs", url + server.link("ford", "ann")]
            client = cleanup.enter_context(subprocess.Popen(command, cwd=project, **pipes))
            cleanup.callback(client.kill)
            check(ann := Table(server, url).client("ann"))
            for request in (WALK, FLEE):
                print(json.dumps(request), file=client.stdin)
            eventually(lambda: ann.state["version"] == 2)
            check(ann)
        with Server(store, secret=SECRET) as server:
            for command in (Undo(), Reveal("lurker"), Paint((3, 3), "#")):
                server.open("ford").sync.submit(command)
            with running(server, port=urlsplit(url).port):
                check(ann)
                Table(server, url).client(HOST).play({"do": "undo", "to": "turn"})
                check(ann)
                server.revoke("ford", "ann")
                assert client.wait(PATIENCE) == 1
