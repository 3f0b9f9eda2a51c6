from argparse import ArgumentParser
from typing import Any

from lexreview.management.base import LexReviewCommand
from lexreview.serving.address import link_url
from lexreview.wordnets.access import find_wordnet
from lexreview.wordnets.invitations import ADMIN, invite
from lexreview.wordnets.models import Role


class Command(LexReviewCommand):
    help = "Add a person, and print the one-time link with which they set their password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--role", required=True, type=str.lower, choices=[*Role.values, ADMIN])
        parser.add_argument(
            "--wordnet", action="append", metavar="ID", help="May be repeated. Default: all."
        )

    def handle(self, name: str, role: str, wordnet: list[str] | None, **options: Any) -> None:
        _user, token = invite(None, name, role, [find_wordnet(key) for key in wordnet or ()])
        self.stdout.write(link_url(token))
