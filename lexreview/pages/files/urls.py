from django.urls import include, path

from lexreview.pages.files import exports, imports, releases, sheets

app_name = "files"

in_a_wordnet = [
    path("releases/", releases.report, name="report"),
    path("releases/<int:pk>/", releases.report, name="release"),
    path("releases/<int:pk>/back/", releases.go_back, name="go_back"),
    path("releases/<int:pk>/findings.<str:extension>", releases.findings, name="findings"),
    path("export/", exports.exports, name="export"),
    path("export/<int:pk>/", exports.preview, name="export_preview"),
    path("export/<int:pk>/download/", exports.download, name="export_download"),
    path("export/<int:pk>/delete/", exports.delete, name="export_delete"),
    path("sheets/", sheets.sheets, name="sheets"),
    path("sheets/candidates.<str:extension>", sheets.candidates, name="candidates"),
    path("sheets/verdicts.<str:extension>", sheets.verdicts, name="verdicts"),
    path("sheets/upload/", sheets.upload, name="upload_sheet"),
    path("sheets/<uuid:token>/", sheets.preview, name="sheet_preview"),
    path("sheets/<uuid:token>/download/", sheets.download, name="sheet_download"),
]

urlpatterns = [
    path("import/", imports.wordnets, name="wordnets"),
    path("import/upload/", imports.upload, name="upload"),
    path("import/questions/<int:pk>/", imports.answer, name="answer"),
    path("import/review/<str:key>/", imports.review, name="review"),
    path("import/starter/", imports.starter, name="starter"),
    path("import/catalogue/", imports.catalogue, name="catalogue"),
    path("import/catalogue/fetch/", imports.fetch, name="fetch"),
    path("w/<str:key>/", include(in_a_wordnet)),
]
