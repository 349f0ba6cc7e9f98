import pytest


@pytest.fixture(autouse=True)
def own_storage(settings, scratch):
    """Stored files do not roll back with the database."""
    default = settings.STORAGES["default"] | {"OPTIONS": {"location": scratch / "artifacts"}}
    settings.STORAGES = settings.STORAGES | {"default": default}
