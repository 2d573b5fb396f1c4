from tests.pipeline.conftest import short_whole_files  # noqa: F401
