"""The public surface as lines of text. Run this to add new lines to `public.txt`."""

import inspect
from pathlib import Path

import motes
from motes.params import params_of
from motes.params._declared import Declared
from motes.particles._settings import Settings

RECORD = Path(__file__).with_name("public.txt")
HANDED_OUT = {"Events", "Mote", "Playback", "Snapshot", "Timer"}  # users never construct these


def arguments(name, function):
    for place, argument in enumerate(inspect.signature(function).parameters.values()):
        if argument.kind in (argument.POSITIONAL_OR_KEYWORD, argument.POSITIONAL_ONLY):
            yield from [f"{name}({place}: {argument.name})"] * (argument.name != "self")
        elif argument.kind is argument.KEYWORD_ONLY:
            yield f"{name}({argument.name}=)"


def class_lines(name, cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("motes")]
    declared = {n for base in ours for n in (*vars(base), *inspect.get_annotations(base))}
    params = list(params_of(cls)) if issubclass(cls, Declared) else []
    yield from (f"{name}({place}: {param})" for place, param in enumerate(params))
    inherited = {n for base in cls.__mro__[1:] if is_public(base) for n in dir(base)}
    for member in sorted(declared - set(params) - inherited):
        function = getattr(cls, member, None)
        if not member.startswith("_") and not isinstance(function, motes.Field):
            yield f"{name}.{member}"
            if inspect.isfunction(function) or inspect.ismethod(function):
                yield from arguments(f"{name}.{member}", function)
    if not params and name not in HANDED_OUT and inspect.isfunction(cls.__init__):
        yield from arguments(name, cls.__init__)


def is_public(cls):
    return cls.__name__ in motes.__all__


def command_lines():
    from typer.main import get_command

    from motes.cli._app import app

    for name, command in get_command(app).commands.items():
        yield f"$ motes {name}"
        for parameter in command.params:
            yield from (f"$ motes {name} {flag}" for flag in parameter.opts if flag[0] == "-")


def surface():
    lines = {f"Emitter({name}=)" for name in params_of(Settings) if name != "params"}
    for prefix, module in (("", motes), ("math.", motes.math)):
        for name in module.__all__:
            thing = getattr(module, name)
            lines.add(prefix + name)
            if inspect.isclass(thing):
                lines.update(class_lines(name, thing))
            elif callable(thing):
                lines.update(arguments(prefix + name, thing))
    return lines | set(command_lines()) | {f"preset {name}" for name in motes.presets()}


def recorded():
    return set(RECORD.read_text(encoding="utf-8").splitlines())


if __name__ == "__main__":
    RECORD.write_text("".join(f"{line}\n" for line in sorted(surface() | recorded())), "utf-8")
