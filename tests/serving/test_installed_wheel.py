import subprocess
import sys
import zipfile

from tests.running_site import Site
from tests.support import ROOT


def test_the_wheel_serves_pages_type_and_translations_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    assert (tmp_path / "installed/lexreview/locale/ar/LC_MESSAGES/django.mo").exists()
    program = (sys.executable, "-m", "lexreview")
    with Site(tmp_path, program, PYTHONPATH=str(tmp_path / "installed")) as site:
        site.start("--no-starter", "--only", "web")
        for asset in ("css/card.css", "js/review.js", "fonts/noto-naskh-arabic.woff2"):
            assert site.get(f"/static/{asset}").status_code == 200
        assert "Create the admin" in site.get(site.admin_link.removeprefix(site.url)).text
