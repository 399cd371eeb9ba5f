"""Name a form in a way that holds from one run to the next, if it is made of motes' own code."""

from __future__ import annotations

import operator
import sys
from hashlib import sha256
from types import FunctionType
from typing import Any

from motes.params._packing import Form

_PURE = ("motes.params.", "motes.particles.", "motes.behaviors.", "motes.shapes.", "motes.math.")
_PURE_MODULES = ("motes.color", "motes.vector", "motes._spelling")
_STANDARD = ("builtins", "abc", "typing", "collections", "collections.abc")
_checked: dict[type, list[Any]] = {}  # each class's members, when they were last found to be ours


class _ForeignError(Exception):
    """Something in a form is not ours, so that only tracing can tell what it does."""


def fingerprint(form: Form, *classes: type) -> str | None:
    """The same for forms that trace to the same graph, given the same source code of motes.

    None if the form holds a user's class, function or object, or a class of ours with a method
    that has been replaced. `classes` are others that tracing uses.
    """
    names: dict[Any, str] = {}  # of the forms, classes and functions met so far

    def name_of(part: Any) -> str:
        if part is None or type(part) in (str, bool, int, float):
            return repr(part)
        if type(part) is tuple:
            return f"({','.join(map(name_of, part))})"
        if not isinstance(part, Form | type | FunctionType):
            raise _ForeignError
        if part not in names:
            if isinstance(part, Form):
                names[part] = name_of((part.read, part.detail, part.own, part.parts))
            elif _is_ours(part):
                names[part] = f"{part.__module__}.{part.__qualname__}"
            else:
                raise _ForeignError
        return names[part]

    try:
        return sha256(name_of((form, classes)).encode()).hexdigest()
    except _ForeignError:
        return None


def _is_ours(code: type | FunctionType) -> bool:
    if isinstance(code, FunctionType):
        return _goes_by_its_name(code) and _is_pure(code.__globals__.get("__name__"))
    return all(map(_goes_by_its_name, code.__mro__)) and all(
        base.__module__ in _STANDARD or (_is_pure(base.__module__) and not _is_patched(base))
        for base in code.__mro__
    )


def _goes_by_its_name(code: type | FunctionType) -> bool:
    """Not so for a closure, or a class from `exec` or `type()`, whose module is an accident."""
    found: Any = sys.modules.get(code.__module__)
    for name in code.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is code


def _is_pure(module: object) -> bool:
    return isinstance(module, str) and (module.startswith(_PURE) or module in _PURE_MODULES)


def _is_patched(cls: type) -> bool:
    members, checked = list(vars(cls).values()), _checked.get(cls, [])
    if len(members) != len(checked) or any(map(operator.is_not, members, checked)):
        if any(map(_is_patch, members)):
            return True
        _checked[cls] = members
    return False


def _is_patch(member: Any) -> bool:
    """Whether a member of one of our classes is code from elsewhere."""
    member = getattr(member, "fget", member) if isinstance(member, property) else member
    member = member.__func__ if isinstance(member, classmethod | staticmethod) else member
    if isinstance(member, FunctionType):
        module = member.__globals__.get("__name__", "")
        generated = module.startswith("namedtuple_")
    elif callable(member):
        module, generated = type(member).__module__, False
    else:
        return False
    return not (generated or module in _STANDARD or module.startswith("motes."))
