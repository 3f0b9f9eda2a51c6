from argparse import ArgumentParser
from typing import Any

from django.db import transaction

from lexreview.accounts.links import issue_link
from lexreview.accounts.people import create_user
from lexreview.errors import Refusal
from lexreview.management.base import LexReviewCommand
from lexreview.serving.address import link_url
from lexreview.wordnets.access import find_wordnet, set_role
from lexreview.wordnets.models import Role

ADMIN = "admin"


class Command(LexReviewCommand):
    help = "Add a person, and print the one-time link with which they set their password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--role", required=True, type=str.lower, choices=[*Role.values, ADMIN])
        parser.add_argument(
            "--wordnet", action="append", metavar="ID", help="May be repeated. Default: all."
        )

    def handle(self, name: str, role: str, wordnet: list[str] | None, **options: Any) -> None:
        if role == ADMIN and wordnet:
            raise Refusal("An admin has every wordnet: leave out --wordnet.")
        with transaction.atomic():
            user = create_user(None, name, is_admin=role == ADMIN)
            if role != ADMIN:
                for where in [find_wordnet(key) for key in wordnet] if wordnet else [None]:
                    set_role(None, user, where, Role(role))
            token = issue_link(user)
        self.stdout.write(link_url(token))
