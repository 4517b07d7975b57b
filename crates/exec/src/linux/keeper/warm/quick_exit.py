"""Run in a held Python. Its exit would touch every object, which in a fork copies every page."""

import gc
import sys

STANDARD = getattr(sys.modules.get("os"), "__file__", "\0").rpartition("/")[0] + "/"


def is_library(module: object) -> bool:
    path = str(vars(module).get("__file__")) if type(module) is type(sys) else ""
    return path.startswith(STANDARD) or "/site-packages/" in path or "/dist-packages/" in path


class Libraries:
    """Keeps the libraries from being taken apart. The driver's own modules still are."""

    def __init__(self) -> None:
        loaded = sys.modules.items()
        self.modules = {name: own for name, own in loaded if name != "__main__" and is_library(own)}
        # A frozen cycle is never freed.
        keeper: list[object] = [self.modules]
        keeper.append(keeper)

    def __del__(self) -> None:
        for name in self.modules:
            sys.modules.pop(name, None)


# Python drops this after the exit handlers, and just before the modules.
vars(sys)["__interactivehook__"] = Libraries()
gc.freeze()
