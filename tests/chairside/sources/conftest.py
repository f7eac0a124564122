import pytest

from tests.service_server import ServiceServer


@pytest.fixture
def server():
    with ServiceServer() as server:
        yield server


@pytest.fixture
def recorded(reference_data):
    return reference_data / "api-responses"
