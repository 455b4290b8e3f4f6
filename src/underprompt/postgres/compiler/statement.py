"""A statement's text, its bound values, and the entities whose views it reads."""

from collections.abc import Hashable


class Statement:
    def __init__(self) -> None:
        self.text = ""
        self.values: list[object] = []
        self.entities: set[str] = set()
        self._bound: dict[Hashable, str] = {}

    def bind(self, value: object) -> str:
        self.values.append(value)
        return f"${len(self.values)}"

    def bind_once(self, name: Hashable, value: object) -> str:
        """The same placeholder each time, as GROUP BY needs to see that two expressions are one."""
        if name not in self._bound:
            self._bound[name] = self.bind(value)
        return self._bound[name]
