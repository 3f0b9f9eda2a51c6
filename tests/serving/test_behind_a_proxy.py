import httpx
import pytest

from tests.factories import PASSWORD

SITE = "https://review.example.org"


def test_the_documented_settings_pass_djangos_deployment_checks(machine):
    behind_proxy = machine(LEXREVIEW_URL=SITE, LEXREVIEW_HSTS_SUBDOMAINS="1")
    assert "no issues (0 silenced)" in behind_proxy.command("check", "--deploy").stdout


@pytest.mark.parametrize(
    "variables", [{"LEXREVIEW_URL": "review.example.org"}, {"DATABASE_URL": "mysql://127.0.0.1/db"}]
)
def test_a_malformed_setting_is_named_in_one_line(variables, machine):
    [line] = machine(**variables).command("check").stderr.splitlines()
    assert line.startswith(f"{next(iter(variables))} must look like")


def test_the_web_server_takes_scheme_and_client_from_its_proxy(machine):
    web = machine(LEXREVIEW_URL=SITE)
    web.start("--only=web", "--no-starter")
    link = web.admin_link.removeprefix(SITE)
    forwarded = {"Host": "review.example.org", "Origin": SITE, "X-Forwarded-Proto": "https"}
    with httpx.Client(base_url=web.url, headers=forwarded, timeout=60, trust_env=False) as proxy:
        page = proxy.get(link)
        assert "Secure" in page.headers["Set-Cookie"]
        assert "max-age" in page.headers["Strict-Transport-Security"]
        csrf = page.cookies["lexreview_csrf"]
        proxy.headers.update({"Cookie": f"lexreview_csrf={csrf}", "X-CSRFToken": csrf})
        new = {"username": "admin", "new_password1": PASSWORD, "new_password2": PASSWORD}
        assert proxy.post(link, data=new).headers["Location"] == "/"

        def log_in(client, password):
            given = {"username": "admin", "password": password}
            return proxy.post("/login/", data=given, headers={"X-Forwarded-For": client})

        assert [log_in("127.0.0.2", "wrong").status_code for _ in range(5)][-1] == 429
        assert log_in("127.0.0.3", PASSWORD).status_code == 302
        plain = proxy.get("/login/", headers={"X-Forwarded-Proto": "http"})
        assert plain.headers["Location"] == f"{SITE}/login/"
