import pytest
from postgres import postgres_url  # noqa: F401
from server.serving import serving


@pytest.fixture
def table():
    with serving() as table:
        yield table
