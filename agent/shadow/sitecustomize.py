"""Lead imports from the workspace to Jarvis's mirror of it.

An editable install names the workspace, in a path entry or in a finder of its own.
Python runs this file after it has set both up.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False  # importing typing would slow every start
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType

WORKSPACE = os.environ.get("JARVIS_MIRROR_OF", "")
MIRROR = os.environ.get("JARVIS_MIRROR", "")


def mirrored(path: str) -> str:
    real = os.path.realpath(path)
    if os.path.isabs(path) and (real + "/").startswith(WORKSPACE + "/") and not path.startswith(MIRROR):
        return MIRROR + real[len(WORKSPACE) :]
    return path


class MirrorFinder:
    """Ask the installed finders, and move what they find."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        for finder in sys.meta_path:
            spec = None if finder is self or not hasattr(finder, "find_spec") else finder.find_spec(name, path, target)
            if spec is None:
                continue
            if spec.has_location and spec.origin and mirrored(spec.origin) != spec.origin:
                from importlib.util import spec_from_file_location

                return spec_from_file_location(name, mirrored(spec.origin))
            if isinstance(spec.submodule_search_locations, list):
                spec.submodule_search_locations = [mirrored(folder) for folder in spec.submodule_search_locations]
            return spec
        return None


def install() -> None:
    here = os.path.dirname(__file__)
    sys.path[:] = [mirrored(entry) for entry in sys.path if entry != here]
    if any("editable" in getattr(finder, "__module__", "") for finder in sys.meta_path):
        sys.meta_path.insert(0, MirrorFinder())

    # This file hides the installation's own, if it has one.
    own = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ModuleNotFoundError:
        sys.modules[__name__] = own


if WORKSPACE and MIRROR:
    install()
