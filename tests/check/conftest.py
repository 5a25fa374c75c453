import pytest

import pathtree

from ..cli.conftest import run  # noqa: F401
from ..support import EXAMPLES


@pytest.fixture(scope="session")
def weather():
    return pathtree.read_data(EXAMPLES / "weather.csv")


@pytest.fixture(scope="session")
def numeric():
    return pathtree.read_data(EXAMPLES / "weather-numeric.csv")
