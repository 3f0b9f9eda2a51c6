"""Answering what an import asked. Once all its questions are answered, it is done again."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.accounts.people import require_admin
from lexreview.errors import Conflict, Refusal
from lexreview.imports.planning.destinations import check_key
from lexreview.imports.work import delete_left_uploads
from lexreview.jobs.control import create_job
from lexreview.jobs.models import Job, State
from lexreview.wordnets.models import Question, Wordnet

Answer = Question.Answer


def open_questions() -> QuerySet[Question]:
    asked = Question.objects.filter(answer="", job__state=State.DONE)
    return asked.select_related("job", "release__wordnet").defer("release__report").order_by("pk")


def is_stale(question: Question) -> bool:
    """Has another release taken the place of the one that it was asked about?"""
    return question.release.wordnet.release_id != question.release_id


@transaction.atomic
def answer_question(user: User, question: Question, answer: str, key: str = "") -> None:
    """`key` is the new id, for an answer of `beside`. The same answer again does nothing."""
    require_admin(user)
    job = Job.objects.select_for_update().get(pk=question.job_id)
    question, key = job.questions.get(pk=question.pk), key if answer == Answer.BESIDE else ""
    if (question.answer, question.key) == (answer, key) and answer:
        return
    _check(question, answer, key)
    question.answer, question.key = answer, key
    question.save(update_fields=["answer", "key"])
    file_name = question.surprise["arriving"]["file_name"]
    audit(user, "import answered", question.surprise["key"], f"{file_name}: {answer} {key}".strip())

    questions = list(job.questions.all())
    if not all(each.answer for each in questions):
        return
    has_others = job.result and job.result["others"]
    if has_others or any(each.answer != Answer.DISCARD for each in questions):
        work, arguments = import_string(job.work), _with_answers(job.arguments, questions)
        create_job(user, job.kind, work, arguments, subject=job.subject)
    else:
        transaction.on_commit(delete_left_uploads)


def _check(question: Question, answer: str, key: str) -> None:
    names = {"wordnet": question.surprise["key"], "key": key}
    if answer not in Answer.values:
        raise Refusal(_("Choose what to do with the file."))
    if question.answer:
        message = _("This import was answered meanwhile: %(answer)s.")
        raise Conflict(message % {"answer": question.get_answer_display()})
    if answer == Answer.REPLACE and is_stale(question):
        message = _("%(wordnet)s has had another release since this was shown. Compare again.")
        raise Conflict(message % names)
    if answer == Answer.BESIDE:
        check_key(key)
        # One that was brought in from such a file before may have it as its next release.
        others = Wordnet.objects.live().filter(key=key)
        akin = others.filter(release__lexicon_id=question.surprise["lexicon_id"])
        is_taken = key == names["wordnet"] or (others.exists() and not akin.exists())
        if is_taken or question.job.questions.filter(key=key).exists():
            raise Refusal(_("The id %(key)s is taken. Choose another.") % names)


def _with_answers(arguments: dict[str, Any], questions: list[Question]) -> dict[str, Any]:
    consents, left_out = (list(arguments.get(name, ())) for name in ("consents", "left_out"))
    keys = dict(arguments.get("keys", {}))
    for question in questions:
        if question.answer == Answer.REPLACE:
            consents.append(question.surprise["consent"])
        elif question.answer == Answer.BESIDE:
            keys[question.surprise["lexicon_id"]] = question.key
        elif question.answer == Answer.DISCARD:
            left_out.append(question.surprise["lexicon_id"])
    return arguments | {"consents": consents, "keys": keys, "left_out": left_out}
