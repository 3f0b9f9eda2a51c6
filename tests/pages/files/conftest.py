from tests.file_fixtures import corpora, own_folders, wordnet  # noqa: F401
