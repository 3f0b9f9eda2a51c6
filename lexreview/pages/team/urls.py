from django.urls import path

from lexreview.pages.team import health, runs, schedules

app_name = "team"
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
    path("health/", health.health, name="health"),
]
