from django.urls import include, path

from lexreview.pages.desk import bridges, flags, health, history, review, search, synset, table

app_name = "desk"

in_a_wordnet = [
    path("review/", review.review, name="review"),
    path("review/answer/", review.answer, name="answer"),
    path("review/unskip/", review.unskip, name="unskip"),
    path("pick/", search.pick, name="pick"),
    path("table/", table.table, name="table"),
    path("table/verdicts/", table.judge_many, name="judge_many"),
    path("bridges/", bridges.bridges, name="bridges"),
    path("bridges/missing-concepts.<str:extension>", bridges.download, name="missing_concepts"),
    path("flags/", flags.flags, name="flags"),
    path("flags/new/", flags.new_flag, name="new_flag"),
    path("flags/<int:pk>/close/", flags.close, name="close_flag"),
    path("flags/worklist.<str:extension>", flags.download, name="flag_worklist"),
    path("health/", health.health, name="health"),
    path("candidate/<str:candidate>/", history.candidate, name="candidate"),
    path("verdict/", history.judge, name="judge"),
    path("undo/", history.undo, name="undo"),
    path("marks/", synset.mark, name="mark"),
    path("marks/<int:pk>/withdraw/", synset.withdraw, name="withdraw_mark"),
    path("relations/", synset.add_relation, name="add_relation"),
    path("synset/<path:synset>", synset.synset, name="synset"),
]

urlpatterns = [
    path("history/", history.history, name="history"),
    path("search/", search.search, name="search"),
    path("w/<str:key>/", include(in_a_wordnet)),
]
