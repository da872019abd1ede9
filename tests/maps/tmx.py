"""Writes small Tiled maps, with squares of 10 pixels."""


def tmx(*parts, size=(3, 2), orientation="orthogonal", infinite=0):
    sides = f'width="{size[0]}" height="{size[1]}" tilewidth="10" tileheight="10"'
    return f'<map orientation="{orientation}" {sides} infinite="{infinite}">{"".join(parts)}</map>'


def layer(name, data='<data encoding="csv">1,0,0,0,0,0</data>', more=""):
    return f'<layer name="{name}" width="3" height="2" {more}>{data}</layer>'


def objects(*things, name="Things"):
    return f'<objectgroup name="{name}">{"".join(things)}</objectgroup>'


def thing(inner="", **attributes):
    listed = " ".join(f'{key}="{value}"' for key, value in attributes.items())
    return f"<object {listed}>{inner}</object>"


def properties(**values):
    listed = "".join(f'<property name="{name}" value="{value}"/>' for name, value in values.items())
    return f"<properties>{listed}</properties>"


def tileset(inner, size=(10, 10), more=""):
    sides = f'tilewidth="{size[0]}" tileheight="{size[1]}"'
    return f'<tileset firstgid="1" name="set" {sides} {more}>{inner}</tileset>'
