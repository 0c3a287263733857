"""Mechanical disguises of a Rust file, such as a copier might apply. Each keeps its behaviour."""

import random
import re
from collections.abc import Callable, Iterator

import tree_sitter_rust
from tree_sitter import Language, Node, Parser

PARSER = Parser(Language(tree_sitter_rust.language()))
NOUNS = ["acc", "cursor", "entry", "item", "part", "probe", "slot", "state", "tally", "unit"]

# The bytes from one offset to another become a text.
Edit = tuple[int, int, str]
Disguise = Callable[[str, random.Random], str]


def parse(source: str) -> Node:
    return PARSER.parse(source.encode()).root_node


def below(node: Node, *kinds: str) -> Iterator[Node]:
    if node.type in kinds:
        yield node
    for child in node.children:
        yield from below(child, *kinds)


def text(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def field(node: Node, name: str) -> str:
    return text(node.child_by_field_name(name))


def apply(source: str, edits: list[Edit]) -> str:
    """An edit that overlaps an earlier one is dropped."""
    old, new, done = source.encode(), b"", 0
    for start, end, replacement in sorted(edits):
        if start >= done:
            new, done = new + old[done:start] + replacement.encode(), end
    return (new + old[done:]).decode()


def fresh(luck: random.Random) -> str:
    return f"{luck.choice(NOUNS)}_{luck.randrange(10_000)}"


def in_trait(node: Node) -> bool:
    owner = node.parent.parent if node.parent else None
    return owner is not None and (owner.type == "trait_item" or bool(field(owner, "trait")))


def is_private(item: Node) -> bool:
    return item.children[0].type != "visibility_modifier" and not in_trait(item)


def functions(root: Node) -> list[Node]:
    return [it for it in below(root, "function_item") if "const fn" not in text(it).split("(")[0]]


def rename(source: str, luck: random.Random) -> str:
    """Every variable and private function, field, type and constant. Comments go too."""
    root = parse(source)
    binders = below(
        root, "let_declaration", "let_condition", "parameter", "for_expression", "match_arm"
    )
    patterns = [it.child_by_field_name("pattern") for it in binders] + list(
        below(root, "closure_parameters")
    )
    variables = {text(name) for it in patterns if it for name in below(it, "identifier")}
    kinds = (
        "function_item",
        "field_declaration",
        "struct_item",
        "enum_item",
        "const_item",
        "type_item",
    )
    items = list(below(root, *kinds))
    own = {field(it, "name") for it in items if is_private(it)}
    fixed = {field(it, "name") for it in items if not is_private(it)}
    # A name that is also someone else's method, macro or path cannot change everywhere.
    fixed |= set(re.findall(r"\.(\w+)\s*(?:\(|::)", source)) - {
        field(it, "name") for it in functions(root)
    }
    fixed |= set(re.findall(r"(\w+)(?:!|::[a-z])", source)) | set(re.findall(r"::(\w+)", source))
    fixed |= {
        "len",
        "get",
        "iter",
        "is_empty",
        "contains",
        "insert",
        "push",
        "pop",
        "add",
        "next",
        "parse",
    }
    names = ({name for name in variables if name[0].islower()} | own) - fixed
    spelt = {name: fresh(luck) for name in sorted(names)}
    spelt = {
        old: new.title().replace("_", "") if old[0].isupper() else new for old, new in spelt.items()
    }
    uses = below(
        root, "identifier", "field_identifier", "type_identifier", "shorthand_field_identifier"
    )
    edits = [(it.start_byte, it.end_byte, spelt[text(it)]) for it in uses if text(it) in spelt]
    for it in below(root, "string_literal"):
        captured = re.sub(r"(?<=\{)\w+(?=[:}])", lambda name: spelt.get(name[0], name[0]), text(it))
        edits.append((it.start_byte, it.end_byte, captured))
    edits += [
        (it.start_byte, it.end_byte, "\n") for it in below(root, "line_comment", "block_comment")
    ]
    return apply(source, edits)


def reorder(source: str, luck: random.Random) -> str:
    """The methods of each `impl`, and then the file's items."""

    def shuffled(parent: Node) -> list[Edit]:
        spans, start = [], None
        for child in parent.named_children:
            if child.type in ("inner_attribute_item", "macro_definition") or text(child).startswith(
                "//!"
            ):
                start = None
                continue
            start = child.start_byte if start is None else start
            if child.type not in ("attribute_item", "line_comment", "block_comment"):
                spans.append((start, child.end_byte))
                start = None
        pieces = [source.encode()[start:end].decode() for start, end in spans]
        luck.shuffle(pieces)
        return [(start, end, piece) for (start, end), piece in zip(spans, pieces, strict=True)]

    source = apply(
        source, [edit for it in below(parse(source), "declaration_list") for edit in shuffled(it)]
    )
    return apply(source, shuffled(parse(source)))


def before_statements(source: str, luck: random.Random, junk: Callable[[], str]) -> str:
    """Puts something before half of all statements."""
    blocks = {it.id: it for function in functions(parse(source)) for it in below(function, "block")}
    statements = [
        it for block in blocks.values() for it in block.named_children if it.type != "label"
    ]
    chosen = [it for it in statements if luck.random() < 0.5 and "comment" not in it.type]
    return apply(source, [(it.start_byte, it.start_byte, junk() + "\n") for it in chosen])


def arithmetic(luck: random.Random) -> str:
    steps = ["wrapping_mul", "wrapping_add", "rotate_left", "saturating_sub", "max", "min"]
    calls = (f".{luck.choice(steps)}({luck.randrange(2, 30)})" for _ in range(luck.randint(1, 3)))
    return f"{luck.randrange(1000)}u32" + "".join(calls)


def dead_code(source: str, luck: random.Random) -> str:
    def junk() -> str:
        name = fresh(luck)
        return luck.choice([
            f"let _{name} = {arithmetic(luck)};",
            f"if false {{ let mut {name} = Vec::new(); {name}.push({arithmetic(luck)}); }}",
            f"for _{name} in 0..0 {{ let _ = {arithmetic(luck)}; }}",
        ])  # fmt: skip

    unused = (
        f"\nfn {fresh(luck)}(values: &[u32]) -> u32 {{\n    let mut sum = {arithmetic(luck)};\n"
        f"    for value in values {{\n        if *value > {arithmetic(luck)} {{ sum ^= value; }}\n    }}\n    sum\n}}\n"
        for _ in range(3)
    )
    return before_statements(source, luck, junk) + "".join(unused)


def live_junk(source: str, luck: random.Random) -> str:
    def junk() -> str:
        seen = f"std::hint::black_box({arithmetic(luck)})"
        return luck.choice([f"{seen};", f"if {seen} == {luck.randrange(99)} {{ {seen}; }}"])

    return before_statements(source, luck, junk)


def extract(source: str, luck: random.Random) -> str:
    """Moves each function's body to a new one, and half of all values to closures."""
    edits = []
    for value in (
        it.child_by_field_name("value") for it in below(parse(source), "let_declaration")
    ):
        if (
            value
            and value.type == "call_expression"
            and not re.search(r"\?|return|mut |&|iter", text(value))
        ):
            name = fresh(luck)
            edits.append(
                (
                    value.start_byte,
                    value.end_byte,
                    f"{{ let mut {name} = || {text(value)}; {name}() }}",
                )
            )
    source, edits = apply(source, [edit for edit in edits if luck.random() < 0.5]), []
    for function in functions(parse(source)):
        body, parameters = (
            function.child_by_field_name("body"),
            function.child_by_field_name("parameters"),
        )
        if not body or not parameters or in_trait(function):
            continue
        passed = [field(it, "pattern") or "self" for it in parameters.named_children]
        if all(name.isidentifier() and name != "_" for name in passed):
            name, signature = fresh(luck), text(function)[: -len(text(body))]
            owner = (
                "Self::" if function.parent and function.parent.type == "declaration_list" else ""
            )
            helper = re.sub(r"^.*?fn \w+", f"fn {name}", signature, count=1)
            edits.append(
                (
                    body.start_byte,
                    body.start_byte,
                    f"{{\n{owner}{name}({', '.join(passed)})\n}}\n\n{helper}",
                )
            )
    return apply(source, edits)


def inline(source: str, _: random.Random) -> str:
    """Replaces the calls of each plain private function with its body, and removes it."""
    for name in [field(it, "name") for it in functions(parse(source)) if is_private(it)]:
        root = parse(source)
        function = next(it for it in functions(root) if field(it, "name") == name)
        calls = [it for it in below(root, "call_expression") if field(it, "function") == name]
        body, result = field(function, "body"), field(function, "return_type") or "()"
        signature = text(function)[: -len(body)]
        is_plain = not re.search(r"&|impl", result) and not re.search(
            r"\w<.*\(|impl|self", signature
        )
        is_alone = function.prev_sibling is None or function.prev_sibling.type != "attribute_item"
        if (
            is_plain
            and is_alone
            and calls
            and name not in body
            and len(re.findall(rf"\b{name}\b", source)) == len(calls) + 1
        ):
            closure = f"(|{field(function, 'parameters')[1:-1]}| -> {result} {body})"
            edits = [(it.start_byte, it.start_byte + len(name), closure) for it in calls]
            source = apply(source, [*edits, (function.start_byte, function.end_byte, "")])
    return re.sub(r"(?m)^\s*///.*\n", "", source)


def for_to_while(source: str, luck: random.Random) -> str:
    edits = []
    for loop in below(parse(source), "for_expression"):
        if body := loop.child_by_field_name("body"):
            name, label = fresh(luck), text(loop)[: text(loop).index("for")]
            start = f"{{ let mut {name} = IntoIterator::into_iter({field(loop, 'value')});\n"
            head = f"{label}while let Some({field(loop, 'pattern')}) = {name}.next() "
            edits += [
                (loop.start_byte, body.start_byte, start + head),
                (loop.end_byte, loop.end_byte, " }"),
            ]
    return apply(source, edits)


def all_together(source: str, luck: random.Random) -> str:
    for disguise in (inline, extract, for_to_while, rename, dead_code, live_junk, reorder):
        source = disguise(source, luck)
    return source


DISGUISES: list[Disguise] = [
    rename,
    reorder,
    dead_code,
    live_junk,
    extract,
    inline,
    for_to_while,
    all_together,
]
