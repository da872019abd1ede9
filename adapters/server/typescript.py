"""msgspec's schemas, restated so that `openapi-typescript` and `json-schema-to-typescript` read them right.

Each rule here accepts the same messages as before, or fewer that we never send.
"""

from itertools import chain, count
from typing import Any

Schema = dict[str, Any]
_LONGEST_TUPLE = 4


def for_generators(definitions: dict[str, Schema], home: str) -> dict[str, Schema]:
    names = {home + name: home + plain for name, plain in _plain_names(definitions).items()}

    def restated(schema: Schema) -> Schema:
        schema = dict(schema)
        for key, value in schema.items():
            if key in ("anyOf", "prefixItems"):
                schema[key] = [restated(member) for member in value]
            elif key == "properties":
                schema[key] = {name: restated(member) for name, member in value.items()}
            elif key in ("items", "additionalProperties") and isinstance(value, dict):
                schema[key] = restated(value)
            elif key == "$ref":
                schema[key] = names[value]
            elif key == "discriminator":
                schema[key] = value | {"mapping": {tag: names[to] for tag, to in value["mapping"].items()}}
        if "default" in schema:  # `openapi-typescript` would make the field a required one.
            schema["x-default"] = schema.pop("default")
        kind = schema.get("type")
        return _object(schema) if kind == "object" else _array(schema) if kind == "array" else schema

    titled = {names[home + name].removeprefix(home): restated(schema) for name, schema in definitions.items()}
    return {name: schema | {"title": name} for name, schema in titled.items()}


def _plain_names(definitions: dict[str, Schema]) -> dict[str, str]:
    """msgspec tells apart two structs of one name by their modules, which are no part of the protocol.

    Footfall's own choose first, so that no extension changes their names; and among them, commands last.
    """
    names = {name: name for name in definitions if "." not in name}
    fields = {name: schema.get("properties", {}) for name, schema in definitions.items() if "." in name}
    for name in sorted(
        fields, key=lambda name: (not name.startswith("footfall."), "do" in fields[name], name)
    ):
        short = name.rpartition(".")[2]
        numbered = (f"{short}{n}" for n in count(2))
        choices = chain([short], [f"{short}Command"] * ("do" in fields[name]), numbered)
        names[name] = next(choice for choice in choices if choice not in names.values())
    return names


def _object(schema: Schema) -> Schema:
    """The two generators take an unstated `additionalProperties` in opposite ways, and ignore listed keys."""
    if keys := schema.get("propertyNames", {}).get("enum"):
        del schema["propertyNames"]
        schema["properties"] = dict.fromkeys(keys, schema.pop("additionalProperties"))
    return {"additionalProperties": "properties" not in schema} | schema


def _array(schema: Schema) -> Schema:
    """One generator finds a tuple only in `prefixItems`, and the other only in `items` and its counts."""
    if members := schema.get("prefixItems"):
        if all(member == members[0] for member in members):
            return schema | {"items": members[0]}
        return schema | {"tsType": _typescript(schema)}
    if (
        "items" in schema
        and schema.get("minItems")
        and schema.get("maxItems", _LONGEST_TUPLE + 1) <= _LONGEST_TUPLE
    ):
        item, lengths = schema.pop("items"), range(schema.pop("minItems"), schema.pop("maxItems") + 1)
        kind = {"type": schema.pop("type"), "items": item}
        tuples = [kind | {"prefixItems": [item] * n, "minItems": n, "maxItems": n} for n in lengths]
        return schema | {"anyOf": tuples}
    return schema


def _typescript(schema: Schema) -> str:
    """For a tuple of mixed types, which `json-schema-to-typescript` can be told of in no other way."""
    match schema:
        case {"$ref": str(name)}:
            return name.rpartition("/")[2]
        case {"anyOf": members}:
            return f"({' | '.join(dict.fromkeys(map(_typescript, members)))})"
        case {"prefixItems": members}:
            return f"[{', '.join(map(_typescript, members))}]"
        case {"items": item}:
            return f"{_typescript(item)}[]"
        case {"type": str(kind)}:
            return "number" if kind == "integer" else kind
    return "unknown"
