import os
import subprocess
import sys
from xml.etree import ElementTree

from playwright.sync_api import expect

from benchmarks.web_client import Chair
from tests.servers import ROOT
from tests.web import SMALL


def test_the_documented_script_runs(start_server, files):
    chair = Chair(start_server().address)
    script = [sys.executable, ROOT / "docs/api_example.py", chair.address, files(**SMALL)]
    done = subprocess.run(script, env=os.environ | {"CHAIRSIDE_TOKEN": chair.token}, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert [len(paper) for paper in ElementTree.fromstring(done.stdout)] == [2, 2, 2, 2]


def test_the_reference_is_served_without_other_hosts(demo_server, open_page):
    page, asked = open_page("about:blank"), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{demo_server.address}api/v1/docs/")
    expect(page.get_by_text("/edits/")).to_be_visible()
    assert all(url.startswith((demo_server.address, "data:")) for url in asked)
