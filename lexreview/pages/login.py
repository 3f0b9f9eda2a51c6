"""Logging in and out, setting a password by one-time link, and forms that a login came between."""

import uuid
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import authenticate, login, views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods

from lexreview.accounts.links import find_link, redeem_link
from lexreview.accounts.models import User
from lexreview.accounts.people import find_user, has_admin
from lexreview.errors import Refusal
from lexreview.pages.sending import problems
from lexreview.pages.sending.unsent import Unsent, find_kept


class LoginForm(AuthenticationForm):
    def clean_username(self) -> str:
        """As it is stored, so that failed attempts count together however it is spelt."""
        user = find_user(self.cleaned_data["username"])
        return user.username if user else self.cleaned_data["username"]


log_in = views.LoginView.as_view(
    template_name="accounts/login.html",
    form_class=LoginForm,
    extra_context={"has_admin": has_admin},
)


@login_not_required
def log_out(request: HttpRequest) -> HttpResponseBase:
    """A second one must not be kept, and offered again after the next login."""
    if not request.user.is_authenticated:
        return views.redirect_to_login(reverse("home"))
    return views.LogoutView.as_view()(request)


class FirstAdminForm(SetPasswordForm):
    username = forms.CharField(label=_("Username"), max_length=150)
    field_order = ["username"]


@login_not_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def use_link(request: HttpRequest, token: str) -> HttpResponse:
    link = find_link(token)
    if link is None:
        return _log_in_again(request) or render(request, "accounts/link.html", status=404)
    given = request.POST or None
    form = SetPasswordForm(link.user, given) if link.user else FirstAdminForm(User(), given)
    if form.is_valid():
        name, password = form.cleaned_data.get("username", ""), form.cleaned_data["new_password1"]
        try:
            return _enter(request, redeem_link(link, name, password))
        except Refusal as refusal:
            if find_link(token) is None:
                return use_link(request, token)
            form.add_error(None, str(refusal))
    return render(request, "accounts/link.html", {"form": form, "link": link})


def _log_in_again(request: HttpRequest) -> HttpResponse | None:
    """The first of two clicks used the link up. The second is an ordinary login."""
    form = LoginForm(request, {"username": request.POST.get("username")})
    if form.has_error("username"):
        return None
    name, password = form.cleaned_data["username"], request.POST.get("new_password1", "")
    user: Any = authenticate(request, username=name, password=password)
    return _enter(request, user) if user else None


def _enter(request: HttpRequest, user: User) -> HttpResponse:
    login(request, user, settings.AUTHENTICATION_BACKENDS[-1])
    return redirect("home")


@require_GET
@never_cache
def unsent(request: HttpRequest, token: uuid.UUID) -> HttpResponse:
    message = gettext("This was not saved when you sent it, and has been kept for you.")
    return problems.not_done(request, message, 200, find_kept(request, token), may_resend=True)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Logging in replaces the token, so every page that was open before has a stale one."""
    try:
        return _explain(request, reason)
    except Exception as error:
        return problems.unavailable_or_raise(request, error)


def _explain(request: HttpRequest, reason: str) -> HttpResponse:
    # Django checks the origin first. Another site's form must not be offered for sending.
    if not reason.startswith(("CSRF token", "CSRF cookie")):
        message = gettext(
            "This form did not come from this site's address, so it was not saved. "
            "Behind a proxy, an admin must set LEXREVIEW_URL."
        )
        return problems.not_done(request, message, 403)
    if "HX-Request" in request.headers and not request.user.is_authenticated:
        return problems.not_done(request, gettext("Your login has expired."), 401)
    if _is_in_already(request):
        after = request.POST.get("next", "")
        return redirect(after if _is_path(after) else "home")
    message = gettext(
        "This page is older than your login, or your browser keeps no cookies. Nothing was saved."
    )
    return problems.not_done(request, message, 403, Unsent.of(request), may_resend=True)


def _is_in_already(request: HttpRequest) -> bool:
    """Whether this is a form that logs in, sent again by the person whom it logged in."""
    match, name = request.resolver_match, request.POST.get("username", "")
    if not (match and match.view_name in ("login", "link") and name.isprintable()):
        return False
    is_unused = match.view_name == "link" and find_link(match.kwargs["token"])
    return not is_unused and find_user(name) == request.user


def _is_path(address: str) -> bool:
    is_safe = address.isprintable() and url_has_allowed_host_and_scheme(address, None)
    return is_safe and address.startswith("/")
