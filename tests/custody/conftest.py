import pytest

from tests.custody.support import fill_site


@pytest.fixture
def empty(transactional_db, settings, tmp_path):
    """Returns the folder of originals."""
    settings.HOME = tmp_path
    default = settings.STORAGES["default"] | {"OPTIONS": {"location": tmp_path / "artifacts"}}
    settings.STORAGES = settings.STORAGES | {"default": default}
    return tmp_path / "artifacts"


@pytest.fixture
def original(empty):
    """Fills the site, and returns its one stored original."""
    fill_site()
    (file,) = empty.glob("*/*")
    return file
