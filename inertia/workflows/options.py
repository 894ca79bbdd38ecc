"""How a file becomes a body. The commands import this as they start, so it stays light."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from inertia.base.errors import InertiaError
from inertia.base.units import parse_units
from inertia.formats.files import StrPath

FOR_ROBOTS = ("joints", "packages", "arguments")
FOR_GEOMETRY = ("units", "density", "model", "columns", "drop_strays")  # that is, for meshes and points
_FLAGS = {"joints": "joint", "packages": "package", "arguments": "arg"}


@dataclass(frozen=True)
class LoadOptions:
    """The keywords of `load`, which says what each means."""

    units: str | None = None
    density: Any = None
    mass: float | None = None
    model: str = "solid"
    columns: Sequence[str] | str | None = None
    drop_strays: bool = False
    joints: Mapping[str, float] | None = None
    packages: Mapping[str, StrPath] | None = None
    arguments: Mapping[str, object] | None = None

    def __post_init__(self) -> None:
        parse_units(self.units)  # a misspelt unit is refused before a long read

    @classmethod
    def of(cls, options: Mapping[str, Any], caller: str) -> Self:
        """From the keywords that `caller` does not know itself."""
        known = [field.name for field in fields(cls)]
        for name in options.keys() - known:
            raise InertiaError(
                f"{caller} has no option {name!r}; the options for reading a file are {', '.join(known)}"
            )
        return cls(**options)

    def given(self, names: Iterable[str]) -> list[str]:
        """Those of these options that are not at their defaults."""
        # By their text, as a value may be an array.
        return [name for name in names if repr(getattr(self, name)) not in (repr(getattr(LoadOptions, name)), "{}")]

    def refuse(self, names: Iterable[str], message: str) -> None:
        """Refuse if one of these options is given. The message has {keyword} or {flag} for its name."""
        for name in self.given(names):
            raise InertiaError(message.format(keyword=f"`{name}=`", flag=_FLAGS.get(name, name).replace("_", "-")))

    def without(self, names: Iterable[str]) -> Self:
        return replace(self, **{name: getattr(LoadOptions, name) for name in names})
