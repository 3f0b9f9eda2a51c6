"""The audit trail."""

from lexreview.accounts.models import AuditEvent, User


def audit(user: User | None, action: str, subject: str, detail: str = "") -> None:
    AuditEvent.objects.create(user=user, action=action, subject=subject, detail=detail)
