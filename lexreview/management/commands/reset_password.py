from argparse import ArgumentParser
from typing import Any

from lexreview.accounts.links import reset_link
from lexreview.accounts.models import User
from lexreview.accounts.people import find_user
from lexreview.errors import Refusal
from lexreview.management.base import LexReviewCommand
from lexreview.serving.address import link_url


class Command(LexReviewCommand):
    help = "Print a one-time link with which a person sets a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, name: str, **options: Any) -> None:
        user = find_user(name)
        if user is None:
            admins = User.objects.filter(is_superuser=True).values_list("username", flat=True)
            raise Refusal(f"There is no user named {name}. Admins: {', '.join(admins) or '-'}")
        self.stdout.write(link_url(reset_link(None, user)))
