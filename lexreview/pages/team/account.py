"""One's own password and API tokens."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from lexreview.accounts.links import change_password
from lexreview.accounts.models import ApiToken
from lexreview.accounts.tokens import create_token, revoke_token
from lexreview.pages.access import Request
from lexreview.pages.sending.sent import action_of


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What the new token is for"), max_length=100)


@require_GET
def account(request: Request) -> HttpResponse:
    return _render(request)


def _render(request: Request, **given: Any) -> HttpResponse:
    password_form = given.setdefault("password_form", PasswordChangeForm(request.user))
    password_form.fields["old_password"].widget.attrs.pop("autofocus")
    context = {"token_form": TokenForm(), "tokens": request.user.tokens.order_by("pk")}
    return render(request, "accounts/account.html", context | given)


@require_POST
def password(request: Request) -> HttpResponse:
    form = PasswordChangeForm(request.user, request.POST)
    if not form.is_valid():
        return _render(request, password_form=form)
    change_password(request.user, form.cleaned_data["new_password1"])
    update_session_auth_hash(request, request.user)
    messages.success(request, gettext("Your password is changed, and your other logins are ended."))
    return redirect("team:account")


@require_POST
@never_cache
def new_token(request: Request) -> HttpResponse:
    form = TokenForm(request.POST)
    if not form.is_valid():
        return _render(request, token_form=form)
    secret = create_token(request.user, form.cleaned_data["name"], action_of(request))
    return _render(request, secret=secret)


@require_POST
def revoke(request: Request, pk: int) -> HttpResponse:
    token = ApiToken.objects.filter(pk=pk).first()
    if token is None:
        messages.info(request, gettext("This token has been revoked already."))
        return redirect("team:account")
    revoke_token(request.user, token)
    is_own = token.user == request.user
    return redirect("team:account") if is_own else redirect("team:person", token.user_id)
