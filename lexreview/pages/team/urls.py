from django.urls import include, path

from lexreview.pages.team import (
    account,
    adjudication,
    audit,
    dashboard,
    health,
    people,
    runs,
    schedules,
    wordnet_settings,
)

app_name = "team"

in_a_wordnet = [
    path("adjudicate/", adjudication.queue, name="adjudicate"),
    path("adjudicate/decided/", adjudication.decided, name="decided"),
    path("adjudicate/<str:candidate>/rule/", adjudication.rule, name="rule"),
    path("adjudicate/<str:candidate>/reopen/", adjudication.reopen, name="reopen"),
    path("adjudicate/people/<int:pk>/reopen/", adjudication.reopen_person, name="reopen_person"),
    path("settings/", wordnet_settings.settings, name="settings"),
    path("settings/assignment/<int:pk>/withdraw/", wordnet_settings.withdraw, name="withdraw"),
    *(
        path(f"settings/{part}/", wordnet_settings.save, {"part": part}, name=f"save_{part}")
        for part in wordnet_settings.FORMS
    ),
]

urlpatterns = [
    path("runs/", runs.runs, name="runs"),
    path("runs/start/", runs.start, name="start_run"),
    path("runs/<int:pk>/", runs.run, name="run"),
    path("runs/<int:pk>/progress/", runs.progress, name="run_progress"),
    path("runs/<int:pk>/publish/", runs.publish, name="publish_run"),
    path("schedules/", schedules.schedules, name="schedules"),
    path("schedules/<int:pk>/", schedules.schedules, name="schedule"),
    path("schedules/<int:pk>/switch/", schedules.switch, name="switch_schedule"),
    path("schedules/<int:pk>/delete/", schedules.delete, name="delete_schedule"),
    path("people/", people.people, name="people"),
    path("people/<int:pk>/", people.person, name="person"),
    path("people/<int:pk>/switch/", people.switch, name="switch_person"),
    path("people/<int:pk>/link/", people.new_link, name="new_link"),
    path("account/", account.account, name="account"),
    path("account/password/", account.password, name="password"),
    path("account/tokens/", account.new_token, name="new_token"),
    path("account/tokens/<int:pk>/revoke/", account.revoke, name="revoke_token"),
    path("dashboard/", dashboard.dashboard, name="dashboard"),
    path("audit/", audit.audit, name="audit"),
    path("health/", health.health, name="health"),
    path("w/<str:key>/", include(in_a_wordnet)),
]
