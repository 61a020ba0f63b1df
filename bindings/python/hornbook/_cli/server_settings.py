"""What the options that `serve` and `try` share come to in a server's settings."""

from typing import Any

from hornbook._cli import json_files
from hornbook._cli.turns import ServerOptions
from hornbook.server.settings import Settings


def settings_of(shared: ServerOptions, **more: Any) -> Settings:
    if shared.timeout:
        more.setdefault("timeout", shared.timeout)
    return Settings(
        **more,
        **shared.safety_keywords(),
        review_all=shared.review_all,
        memory_dir=shared.memory_dir,
        media_dir=shared.media_dir,
        silent=shared.no_speech,
        code_checks=not shared.no_code_checks,
        context_window=shared.context_window,
        knowledge=shared.knowledge_folders(),
        models=shared.model_plan(),
        prices=json_files.read_object(shared.prices) or {},
        allow_components=shared.allowed_components(),
    )
