"""The notices tables, from schema 0001 to 0002."""


def upgrade() -> None:
    pass
