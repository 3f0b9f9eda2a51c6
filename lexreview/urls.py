from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.i18n import set_language

from lexreview.pages import home, jobs, login
from lexreview.pages.sending import problems

handler400 = problems.bad_request
handler403 = problems.forbidden
handler404 = problems.not_found
handler500 = problems.server_error

urlpatterns = [
    path("", home.home, name="home"),
    path("login/", login.log_in, name="login"),
    path("logout/", login.log_out, name="logout"),
    path("link/<str:token>/", login.use_link, name="link"),
    path("unsent/<uuid:token>/", login.unsent, name="unsent"),
    path("language/", login_not_required(set_language), name="set_language"),
    path("jobs/<int:pk>/", jobs.progress, name="job"),
    path("jobs/<int:pk>/cancel/", jobs.cancel, name="cancel_job"),
    path("api/", include("lexreview.api.urls")),
    path("", include("lexreview.pages.desk.urls")),
    path("", include("lexreview.pages.files.urls")),
    path("", include("lexreview.pages.team.urls")),
]
