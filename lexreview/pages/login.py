"""Logging in and out, and setting a password by one-time link."""

from django import forms
from django.conf import settings
from django.contrib.auth import login, views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from lexreview.accounts.links import find_link, redeem_link
from lexreview.accounts.models import User
from lexreview.accounts.people import has_admin
from lexreview.errors import Refusal

log_in = views.LoginView.as_view(
    template_name="accounts/login.html", extra_context={"has_admin": has_admin}
)
log_out = views.LogoutView.as_view()


class FirstAdminForm(SetPasswordForm):
    username = forms.CharField(label=_("Username"), max_length=150)
    field_order = ["username"]


@login_not_required
@never_cache
def use_link(request: HttpRequest, token: str) -> HttpResponse:
    link = find_link(token)
    if link is None:
        return render(request, "accounts/link.html", status=404)
    given = request.POST or None
    form = SetPasswordForm(link.user, given) if link.user else FirstAdminForm(User(), given)
    if form.is_valid():
        name, password = form.cleaned_data.get("username", ""), form.cleaned_data["new_password1"]
        try:
            login(request, redeem_link(link, name, password), settings.AUTHENTICATION_BACKENDS[-1])
            return redirect("home")
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return render(request, "accounts/link.html", {"form": form, "link": link})
