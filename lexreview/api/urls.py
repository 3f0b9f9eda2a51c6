from csp.decorators import csp_update
from django.urls import include, path
from django.views.generic import TemplateView
from drf_spectacular.views import SpectacularAPIView
from rest_framework.routers import SimpleRouter

from lexreview.api import candidates, exports, training, verdicts, wordnets

router = SimpleRouter(use_regex_path=False)
router.register("wordnets", wordnets.Wordnets, "wordnet")
router.register("synsets", wordnets.Synsets, "synset")
router.register("candidates", candidates.Candidates, "candidate")
router.register("verdicts", verdicts.Verdicts, "verdict")
router.register("runs", training.Runs, "run")
router.register("schedules", training.Schedules, "schedule")
router.register("exports", exports.Exports, "export")

# Swagger UI's stylesheet holds its icons.
with_icons = csp_update({"img-src": ["'self'", "data:"]})

app_name = "api"
urlpatterns = [
    path("v1/", include(router.urls)),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", with_icons(TemplateView.as_view(template_name="team/api.html")), name="docs"),
]
