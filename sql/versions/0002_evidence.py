"""Keep the evidence behind each work, verdict and event. Each step covers one group of tables."""

from producer.sql.steps_0002 import catalog, notices, papers, queue

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    papers.upgrade()
    catalog.upgrade()
    notices.upgrade()
    queue.upgrade()
