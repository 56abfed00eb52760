from typing import Any


def reference(a: Any, b: Any) -> dict[str, Any]:
    return {"c": a + b}
