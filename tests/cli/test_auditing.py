import json
from threading import Timer

import pytest

from footfall.adapters.auditing import audit_games, executors, find_games
from footfall.core import FootfallError
from footfall.events.chain import SEAL, Chain


def forge(path, old, new):
    """Change a log, and compute its hashes again."""
    records = path.read_bytes().replace(old, new).splitlines(keepends=True)
    chain = Chain()
    path.write_bytes(b"".join(chain.add(n, record[:-SEAL] + b'"}')[0] for n, record in enumerate(records)))


@pytest.fixture
def archive(cli, log, folder):
    """A folder with several batches of work: 150 sound logs, a store and a forgery."""
    (folder / "archive/old").mkdir(parents=True)
    for name in (*(f"{n:03}.jsonl" for n in range(150)), "old/forged.JSONL"):
        (folder / "archive" / name).write_bytes((folder / log).read_bytes())
    forge(folder / "archive/old/forged.JSONL", b'"cost":6', b'"cost":5')
    (folder / "archive/notes.txt").write_text("not a log")
    cli("copy", log, "archive/games.db")
    return "archive"


def test_a_sound_log_gives_its_head(cli, log, folder):
    head = json.loads((folder / log).read_text().splitlines()[-1])["hash"]
    assert cli("audit", log).stdout == f"ford.jsonl (ford): sound, 22 commits\n  head {head}\n"


def test_a_forgery_is_named_with_what_differs(cli, log, folder):
    forge(folder / log, b'"cost":6', b'"cost":5')
    out = cli("audit", log, code=1).stdout
    assert "UNSOUND at commit 4" in out and "cost 5, where the rules give 6" in out


def test_a_head_catches_a_shortened_log(cli, cli_json, log, folder):
    head = cli_json("audit", log)["audits"][0]["hash"]
    cli("audit", log, "--head", head.upper())
    (folder / log).write_bytes(b"".join((folder / log).read_bytes().splitlines(keepends=True)[:-1]))
    cli("audit", log)
    assert "shortened" in cli("audit", log, "--head", head, code=1).stdout


def test_supplied_dice_are_listed(cli, log):
    cli("pipe", "--log", log, input='{"do":"push","source":[8,4],"target":"orc","distance":1,"rolls":[7]}')
    assert "commit 23: the host supplied 7 for 1d10" in cli("audit", log).stdout


def test_a_missing_rulebook_is_3_unless_another_log_is_unsound(cli, cli_json, log, folder):
    forge(folder / log, b'"rulebook":"', b'"rulebook":"home')
    assert cli_json("audit", log, code=3)["audits"][0]["verdict"] == "unjudged"
    (folder / "noise.db").write_text("noise " * 100)
    (folder / "noise.jsonl").write_text("noise\n")
    assert "3 games: 1 unjudged, 2 unreadable." in cli("audit", ".", code=1).stdout


@pytest.mark.parametrize(
    "call",
    [
        "",
        "missing.jsonl",
        "empty",
        "notes.txt",
        "ford.jsonl --id x",
        "ford.jsonl --head 12",
        ". --head " + "0" * 64,
    ],
)
def test_a_wrong_call_is_2(cli, log, folder, call):
    (folder / "empty").mkdir()
    (folder / "notes.txt").touch()
    cli("copy", log, "games.db")
    assert "Error" in cli("audit", *call.split(), code=2).stderr


def test_many_processes_find_what_one_does(cli_json, archive):
    alone = cli_json("audit", archive, "--jobs", 1, code=1)
    assert [a["verdict"] for a in alone["audits"]] == ["sound"] * 151 + ["unsound"]
    assert cli_json("audit", archive, "--jobs", 2, code=1) == alone


def test_a_few_small_logs_start_no_pool(spawn, archive):
    process = spawn("audit", archive, env={"PYTHONPROFILEIMPORTTIME": "1"})
    out, profile = process.communicate()
    assert b"152 games" in out and b"footfall.adapters.auditing" in profile
    assert b"multiprocessing" not in profile


def test_a_dask_cluster_finds_the_same(cli_json, archive):
    distributed = pytest.importorskip("distributed")
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster:
        found = cli_json("audit", archive, "--scheduler", cluster.scheduler_address, code=1)
        assert cluster.scheduler.n_tasks > 1
    assert found == cli_json("audit", archive, code=1)


def test_a_whole_store_or_one_game_of_it(cli, ford):
    for id in ("a", "b"):
        cli("pipe", ford, "--log", "games.db", "--id", id)
    assert [found.encounter for found in audit_games(find_games(["games.db"]))] == ["a", "b"]
    assert [found.encounter for found in audit_games(find_games(["games.db"], "b"))] == ["b"]


def test_a_seats_receipt_holds_the_host_to_the_log(cli, cli_json, ford, log):
    receipt = cli_json("ask", log, "receipt", "version=9", "--as", "ann")["receipt"]
    cli("audit", log, "--receipt", receipt)
    cli("run", ford, "--log", "other.jsonl", "--id", "other", "--json")
    assert "rewritten" in cli("audit", "other.jsonl", "--receipt", receipt, code=1).stdout


@pytest.mark.parametrize("trouble", ["no worker", "lacks Footfall", "cannot run"])
def test_a_cluster_that_cannot_do_the_work_is_a_wrong_call(cli, log, monkeypatch, trouble):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(executors, "PATIENCE", 1)
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=int(trouble == "lacks Footfall"), **loopback) as cluster:
        with cluster.get_client() as client:
            client.run(exec, "import sys; sys.modules['footfall'] = None", {})
        if trouble == "cannot run":  # The scheduler goes away in the middle.
            monkeypatch.setattr(executors, "PATIENCE", 3)
            Timer(1, cluster.close).start()
        assert trouble in cli("audit", log, "--scheduler", cluster.scheduler_address, code=2).stderr


def test_a_task_that_times_out_on_a_cluster_is_an_error():
    distributed = pytest.importorskip("distributed")
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=1, **loopback) as cluster,
        pytest.raises(FootfallError, match="cannot run on the cluster"),
    ):
        list(executors.on_cluster(exec, ["raise TimeoutError"], cluster.scheduler_address))
