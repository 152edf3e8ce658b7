import pytest


@pytest.fixture(scope="session", autouse=True)
def private_jupyter_data(tmp_path_factory):
    """Copying the lessons records them as trusted, which a test must not do in the user's home."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_DATA_DIR", str(tmp_path_factory.mktemp("jupyter")))
        yield
