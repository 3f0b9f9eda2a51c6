"""Inviting people, and changing their roles and standing."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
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
from lexreview.accounts.people import set_active
from lexreview.accounts.staleness import Seen
from lexreview.errors import Conflict, Refusal
from lexreview.pages.access import Request, admin_only
from lexreview.pages.sending.seen_form import SeenForm
from lexreview.pages.sending.sent import action_of
from lexreview.review.models import Verdict
from lexreview.wordnets.access import role_places, roles_of, set_roles
from lexreview.wordnets.invitations import ADMIN, invite
from lexreview.wordnets.models import Role, Wordnet
from lexreview.wordnets.words.languages import language_name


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


class RolesForm(SeenForm):
    is_admin = forms.BooleanField(
        label=_("Admin"),
        help_text=_("Manages people, runs, imports and exports, and adjudicates everywhere."),
        required=False,
    )

    def __init__(self, data: Any, person: User) -> None:
        super().__init__(data, initial=roles_of(person))
        self.person = person
        for name, place in role_places().items():
            self.fields[name] = forms.ChoiceField(
                label=f"{language_name(place.language)} ({place})" if place else _("All wordnets"),
                required=False,
                choices=[("", _("No role")), *Role.choices],
            )

    def carry_out(self, user: User, seen: Seen) -> None:
        # A wordnet that was imported after the page was shown has no field on it.
        shown = {name: v for name, v in self.cleaned_data.items() if not seen or name in seen}
        set_roles(user, self.person, shown, seen)


@require_http_methods(["GET", "POST"])
@never_cache
def people(request: Request) -> HttpResponse:
    admin, form = admin_only(request), InvitationForm(request.POST or None)
    if form.is_valid():
        given = form.cleaned_data
        wordnets = [given["wordnet"]] if given["wordnet"] and given["role"] != ADMIN else []
        try:
            made = invite(admin, given["name"], given["role"], wordnets, action_of(request))
            return _show_link(request, *made)
        except Conflict:
            raise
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
    if form.submit(admin):
        messages.success(request, gettext("Saved."))
        return _back_to(request, shown)
    context = {"person": shown, "form": form, "tokens": shown.tokens.order_by("pk")}
    return render(request, "team/person.html", context, status=form.status)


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
    return _show_link(request, shown, reset_link(admin, shown, action_of(request)))


def _show_link(request: Request, shown: User, token: str) -> HttpResponse:
    path = reverse("link", args=[token])
    url = settings.SITE_URL + path if settings.SITE_URL else request.build_absolute_uri(path)
    return render(request, "team/link_made.html", {"person": shown, "url": url})
