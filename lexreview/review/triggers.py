"""The database itself refuses to rewrite or delete a verdict."""

from typing import Any

from django.db import connections

_MESSAGE = "verdicts are append-only"
# What an action wrote before it was cut short never became a verdict.
_IS_STAGED = "EXISTS (SELECT 1 FROM review_stage WHERE token = OLD.stage)"
_STATEMENTS = {
    "sqlite": [
        f"CREATE TRIGGER IF NOT EXISTS verdict_no_{change} BEFORE {change} ON review_verdict "
        f"WHEN NOT {_IS_STAGED} BEGIN SELECT RAISE(ABORT, '{_MESSAGE}'); END"
        for change in ("update", "delete")
    ],
    "postgresql": [
        "CREATE OR REPLACE FUNCTION keep_verdict() RETURNS trigger LANGUAGE plpgsql AS "
        f"$$ BEGIN IF {_IS_STAGED} THEN RETURN OLD; END IF; "
        f"RAISE integrity_constraint_violation USING MESSAGE = '{_MESSAGE}'; END $$",
        "CREATE OR REPLACE TRIGGER verdict_no_change BEFORE UPDATE OR DELETE ON review_verdict "
        "FOR EACH ROW EXECUTE FUNCTION keep_verdict()",
    ],
}


def guard_verdicts(using: str, **_: Any) -> None:
    """Run after every migration, because SQLite drops triggers when it remakes a table."""
    connection = connections[using]
    if "review_stage" in connection.introspection.table_names():
        with connection.cursor() as cursor:
            for statement in _STATEMENTS[connection.vendor]:
                cursor.execute(statement)
