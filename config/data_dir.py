import secrets
from pathlib import Path

from filelock import FileLock


def prepare_data_dir(path: Path) -> Path:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path.resolve()


def stored_secret_key(data_dir: Path) -> str:
    path = data_dir / "secret_key"
    with FileLock(data_dir / "secret_key.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text().strip()
