"""Points editable installs at a staged copy of the checkout. Python runs this after the .pth files."""

import importlib.machinery
import importlib.util
import os
import sys


def in_copy(path):
    """Where the staged copy has `path`; `path` itself when it is not the checkout's source."""
    checkout, copy = os.environ.get("TG_RUN_CHECKOUT"), os.environ.get("TG_RUN_COPY")
    if not (checkout and copy and os.path.isabs(path)):
        return path
    real = os.path.realpath(path)

    def lies_in(folder):
        return (real + os.sep).startswith(os.path.realpath(folder) + os.sep)

    tools = [sys.prefix, sys.base_prefix, os.path.dirname(__file__), copy]
    # An environment can be the checkout's parent, such as /usr for /usr/src/app.
    if not lies_in(checkout) or any(lies_in(each) and not checkout.startswith(each + os.sep) for each in tools):
        return path
    return os.path.normpath(os.path.join(copy, os.path.relpath(real, checkout)))


def _redirect():
    sys.path[:] = [in_copy(entry) for entry in sys.path]
    # The tables of setuptools' finders, and of the `editables` package that hatch and pdm use.
    finders = [module for name, module in sys.modules.items() if name.startswith("__editable__")]
    tables = [getattr(finder, name, {}) for finder in finders for name in ("MAPPING", "NAMESPACES")]
    tables += [getattr(finder, "_redirections", {}) for finder in sys.meta_path]
    for table in tables:
        for name, place in table.items():
            table[name] = in_copy(place) if isinstance(place, str) else [in_copy(each) for each in place]


def _run_shadowed():
    """Runs the sitecustomize that Python would have found without this one."""
    others = [entry for entry in sys.path if entry != os.path.dirname(__file__)]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec and spec.loader:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


_redirect()
_run_shadowed()
