"""What to say when a feature's optional libraries are not installed."""


def missing(extra: str, feature: str) -> str:
    return f"{feature} needs Footfall's `{extra}` extra: pip install 'footfall[{extra}]'"
