"""Inviting people, and changing their roles and standing."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from lexreview.accounts.links import reset_link
from lexreview.accounts.models import User
from lexreview.accounts.people import set_active, set_admin
from lexreview.errors import Refusal
from lexreview.pages.access import Request, admin_only
from lexreview.review.models import Verdict
from lexreview.wordnets.access import set_role
from lexreview.wordnets.invitations import ADMIN, invite
from lexreview.wordnets.languages import language_name
from lexreview.wordnets.models import Role, Wordnet


class InvitationForm(forms.Form):
    name = forms.CharField(
        label=_("Username"),
        help_text=_("Letters, digits and @ . + - _ in any script. Exports credit this name."),
        max_length=150,
        widget=forms.TextInput({"dir": "auto", "autocomplete": "off"}),
    )
    role = forms.ChoiceField(label=_("Role"), choices=[*Role.choices, (ADMIN, _("Admin"))])
    wordnet = forms.ModelChoiceField(
        Wordnet.objects.reviewed(),
        label=_("Wordnet"),
        help_text=_("An admin has every wordnet."),
        required=False,
        empty_label=_("All wordnets"),
    )


class RolesForm(forms.Form):
    is_admin = forms.BooleanField(
        label=_("Admin"),
        help_text=_("Manages people, runs, imports and exports, and adjudicates everywhere."),
        required=False,
    )

    def __init__(self, data: Any, person: User) -> None:
        super().__init__(data, initial={"is_admin": person.is_superuser})
        self.person = person
        self.places = {f"in_{w.pk}": w for w in Wordnet.objects.reviewed()}
        held: dict[int | None, str] = dict(person.memberships.values_list("wordnet", "role"))
        self._add("everywhere", _("All wordnets"), held.get(None))
        for name, wordnet in self.places.items():
            self._add(name, f"{language_name(wordnet.language)} ({wordnet})", held.get(wordnet.pk))

    def _add(self, name: str, label: Any, role: str | None) -> None:
        self.fields[name] = forms.ChoiceField(
            label=label, required=False, initial=role, choices=[("", _("No role")), *Role.choices]
        )

    @transaction.atomic
    def save(self, admin: User) -> None:
        for name in self.changed_data:
            value = self.cleaned_data[name]
            if name == "is_admin":
                set_admin(admin, self.person, value)
            else:
                set_role(admin, self.person, self.places.get(name), Role(value) if value else None)


@require_http_methods(["GET", "POST"])
@never_cache
def people(request: Request) -> HttpResponse:
    admin, form = admin_only(request), InvitationForm(request.POST or None)
    if form.is_valid():
        given = form.cleaned_data
        wordnets = [given["wordnet"]] if given["wordnet"] and given["role"] != ADMIN else []
        try:
            return _show_link(request, *invite(admin, given["name"], given["role"], wordnets))
        except Refusal as refusal:
            form.add_error("name", str(refusal))
    counts = dict(Verdict.objects.standing().values_list("user").annotate(Count("pk")))
    team = User.objects.prefetch_related("memberships__wordnet").order_by("-is_active", "username")
    rows = [(person, counts.get(person.pk, 0)) for person in team]
    return render(request, "team/people.html", {"form": form, "rows": rows})


@require_http_methods(["GET", "POST"])
def person(request: Request, pk: int) -> HttpResponse:
    admin, shown = admin_only(request), get_object_or_404(User, pk=pk)
    form = RolesForm(request.POST or None, shown)
    if form.is_valid():
        try:
            form.save(admin)
            messages.success(request, gettext("Saved."))
            return _back_to(request, shown)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    context = {"person": shown, "form": form, "tokens": shown.tokens.order_by("pk")}
    return render(request, "team/person.html", context)


@require_POST
def switch(request: Request, pk: int) -> HttpResponse:
    admin, shown = admin_only(request), get_object_or_404(User, pk=pk)
    set_active(admin, shown, "activate" in request.POST)
    return _back_to(request, shown)


def _back_to(request: Request, shown: User) -> HttpResponse:
    has_stepped_down = shown == request.user and not shown.is_admin
    return redirect("home") if has_stepped_down else redirect("team:person", shown.pk)


@require_POST
@never_cache
def new_link(request: Request, pk: int) -> HttpResponse:
    admin, shown = admin_only(request), get_object_or_404(User, pk=pk)
    return _show_link(request, shown, reset_link(admin, shown))


def _show_link(request: Request, shown: User, token: str) -> HttpResponse:
    path = reverse("link", args=[token])
    url = settings.SITE_URL + path if settings.SITE_URL else request.build_absolute_uri(path)
    return render(request, "team/link_made.html", {"person": shown, "url": url})
