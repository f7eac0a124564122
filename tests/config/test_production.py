"""The commands of docker-compose.yml, run as plain processes."""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
import requests
import yaml

from benchmarks.web_client import Chair
from tests.servers import ROOT, own_services, wait_for
from tests.services import free_port
from tests.web import SMALL

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def environment(tmp_path, **settings):
    return os.environ | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "DJANGO_SETTINGS_MODULE": "config.settings",
        "CHAIRSIDE_DATA_DIR": str(tmp_path / "data"),
        **settings,
    }


def test_djangos_deployment_check_is_clean(tmp_path):
    check = [sys.executable, "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    done = subprocess.run(
        check, env=environment(tmp_path, CHAIRSIDE_HTTPS="true"), cwd=ROOT, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.services
def test_the_compose_commands_become_healthy_and_do_the_job(tmp_path, files):
    port = free_port()

    def local(parts, name):
        """With this machine's port and paths in place of a container's."""
        parts = (
            ["sh", "-c", parts[1]] if parts[0] == "CMD-SHELL" else [part for part in parts if part != "CMD"]
        )
        swaps = {"0.0.0.0:8000": f"127.0.0.1:{port}", ":8000": f":{port}", "/tmp/alive": str(tmp_path / name)}
        for old, new in swaps.items():
            parts = [part.replace(old, new) for part in parts]
        return parts

    def stop(process):
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    with ExitStack() as stack:
        options = {"env": environment(tmp_path, **stack.enter_context(own_services())), "cwd": ROOT}
        for name in ("web", "worker-short", "worker-long"):
            check = local(SERVICES[name]["healthcheck"]["test"], name)

            def is_healthy(check=check):
                return subprocess.run(check, capture_output=True, **options).returncode == 0

            assert not is_healthy()
            stack.callback(
                stop,
                subprocess.Popen(local(SERVICES[name]["command"], name), start_new_session=True, **options),
            )
            wait_for(is_healthy)
        chair = Chair(f"http://127.0.0.1:{port}")
        chair.finish(chair.upload(files(**SMALL).iterdir()))
        chair.finish_all()
        assert (
            chair.finish(chair.post("runs/", options={"objective": "bids", "reviews": 1}))["objective"] == 20
        )
        assert requests.get(f"{chair.address}/static/chairside.css").ok
