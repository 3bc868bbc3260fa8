"""Language codes as people write them."""


def base_language(code: str) -> str:
    """Reduce `zh-CN`, `zh_CN` or `ZH` to `zh`."""
    return code.replace("_", "-").partition("-")[0].lower()


def same_variety(first: str, second: str) -> bool:
    return first.lower().replace("_", "-") == second.lower().replace("_", "-")
