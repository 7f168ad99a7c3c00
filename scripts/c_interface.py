"""Reads the interface facts of C headers through clang: names, values, layouts and prototypes, and no comments."""

import json
import re
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

Node = dict[str, Any]

MARKER = "next_header_starts_here"
SYSTEM_HEADERS = ("stddef.h", "stdint.h", "stdlib.h")


@dataclass
class Member:
    name: str  # empty for an anonymous struct or union
    type: str
    alignment: int | None = None
    record: "Record | None" = None  # a struct or union defined in place, which `type` starts with


@dataclass
class Record:
    keyword: str
    tag: str
    members: list[Member]


@dataclass
class Enum:
    tag: str
    values: dict[str, int]


@dataclass
class Type:
    """A typedef, the definition of a tag, or both at once."""

    name: str
    type: str
    definition: Record | Enum | None = None


@dataclass
class Function:
    name: str
    result: str
    parameters: list[Member]


@dataclass
class Macro:
    parameters: str  # with its parentheses; empty for an object-like macro
    body: str


@dataclass
class Header:
    macros: dict[str, Macro] = field(default_factory=dict)
    types: list[Type] = field(default_factory=list)
    functions: dict[str, Function] = field(default_factory=dict)

    def enum(self, name: str) -> Enum:
        (found,) = (each.definition for each in self.types if each.name == name)
        assert isinstance(found, Enum)
        return found


def read_headers(names: Sequence[str], flags: Sequence[str]) -> list[Header]:
    """Includes the headers in order, and gives what each one adds to those before it."""
    source = "".join(f"#include <{name}>\n" for name in SYSTEM_HEADERS)
    source += "".join(f"extern int {MARKER};\n#include <{name}>\n" for name in names)
    headers = [Header() for _ in names]

    for header, text in zip(headers, run_clang(source, [*flags, "-E", "-P", "-dD"]).split(MARKER)[1:], strict=True):
        header.macros = read_macros(text)

    remaining = iter(headers)
    current = None
    for node in children(json.loads(run_clang(source, [*flags, "-fsyntax-only", "-Xclang", "-ast-dump=json"]))):
        if node.get("name") == MARKER:
            current = next(remaining)
        elif current:
            add_declaration(current, node)
    return headers


def run_clang(source: str, flags: Sequence[str]) -> str:
    command = ["clang", "-std=c11", "-w", *flags, "-x", "c", "-"]
    return subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout


def read_macros(text: str) -> dict[str, Macro]:
    macros = {}
    for directive, name, parameters, body in re.findall(r"^#(define|undef) (\w+)(\(.*?\))?(.*)$", text, re.MULTILINE):
        if directive == "define":
            macros[name] = Macro(parameters, body.strip())
        else:
            macros.pop(name, None)
    return macros


def children(node: Node, kind: str = "") -> list[Node]:
    return [child for child in node.get("inner", []) if child.get("kind", "").endswith(kind)]


def descendants(node: Node) -> Iterator[Node]:
    for child in children(node):
        yield child
        yield from descendants(child)


def constant_in(node: Node) -> int | None:
    return next((int(each["value"]) for each in descendants(node) if each.get("kind") == "ConstantExpr"), None)


def type_of(node: Node) -> str:
    return str(node["type"]["qualType"])


def add_declaration(header: Header, node: Node) -> None:
    if node["kind"] == "EnumDecl":
        header.types.append(Type("", "", read_enum(node)))
    elif node["kind"] == "RecordDecl" and node.get("completeDefinition"):
        header.types.append(Type("", "", read_record(node)))
    elif node["kind"] == "TypedefDecl":
        add_typedef(header.types, node)
    elif node["kind"] == "FunctionDecl":
        parameters = [Member(each.get("name", ""), type_of(each)) for each in children(node, "ParmVarDecl")]
        header.functions[node["name"]] = Function(node["name"], type_of(node).split("(")[0].strip(), parameters)


def add_typedef(types: list[Type], node: Node) -> None:
    """Clang lists `typedef struct {...} name` as two declarations, which become one again here."""
    owns_tag = any("ownedTagDecl" in child for child in children(node))
    definition = types.pop().definition if owns_tag and types and not types[-1].name else None
    types.append(Type(node["name"], type_of(node), definition))


def read_enum(node: Node) -> Enum:
    values = {}
    value = -1
    for enumerator in children(node, "EnumConstantDecl"):
        given = constant_in(enumerator)
        value = value + 1 if given is None else given
        values[enumerator["name"]] = value
    return Enum(node.get("name", ""), values)


def read_record(node: Node) -> Record:
    members = []
    nested = None
    for child in children(node, "Decl"):
        if child["kind"] == "RecordDecl" and child.get("completeDefinition"):
            nested = read_record(child)
        elif child["kind"] == "FieldDecl":
            if child.get("isBitfield"):
                raise ValueError(f"{child['name']} is a bit-field, which isn't handled")
            alignment = next(map(constant_in, children(child, "AlignedAttr")), None)
            members.append(Member(child.get("name", ""), type_of(child), alignment, nested))
            nested = None
    return Record(node["tagUsed"], node.get("name", ""), members)
