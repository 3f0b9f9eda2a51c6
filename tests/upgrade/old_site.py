"""A site as 55c4b75 left it. write_first_release.py says what is in it."""

import json
import re
import shutil
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

from django.db import connection

from tests.files import command
from tests.formats.samples import members_of


def table_in(backup, table):
    names, *rows = map(json.loads, backup[f"tables/{table}.jsonl"].splitlines())
    return [dict(zip(names, row, strict=True)) for row in rows]


class OldSite:
    def __init__(self, folder, files):
        self.folder, self.files = folder, files
        with tarfile.open(Path(__file__).with_name("first_release.tar.xz")) as archive:
            archive.extractall(folder, filter="data")
        self.backup = members_of(folder / "backup.zip")
        self.queues = json.loads((folder / "queues.json").read_text())

    def rows(self, table):
        return table_in(self.backup, table)

    def source(self, name):
        return (self.folder / "sources" / name).read_bytes()

    def put_in_place(self):
        """Its database and files become the test's, and nothing has looked at them yet."""
        shutil.copytree(self.folder / "data/files", self.files)
        connection.ensure_connection()
        if connection.vendor == "sqlite":
            with closing(sqlite3.connect(self.folder / "data/lexreview.sqlite3")) as old:
                old.backup(connection.connection)
        else:
            dump = (self.folder / "postgresql.sql").read_text(encoding="utf-8")
            connection.connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
            connection.connection.execute(re.sub(r"(?m)^\\.*", "", dump))  # Without psql's lines.
        connection.close()

    def start(self):
        self.put_in_place()
        self.run_a_command()

    def run_a_command(self):
        command("export_verdicts", "-o", self.folder / "verdicts.csv")

    def restore(self):
        command("restore", self.folder / "backup.zip")
