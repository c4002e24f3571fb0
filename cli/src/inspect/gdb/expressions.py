"""Evaluates the Objective-C in an expression, and leaves the C or the Rust in it to gdb."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise

import gdb
from memory import (
    QUALIFIERS,
    TAGGED,
    class_name,
    class_of,
    is_instance_pointer,
    is_metaclass,
    show_object,
    text,
    word_of,
)


@dataclass
class Object:
    address: int


# A `str` is a string literal in a program that has no Foundation.
Value = Object | gdb.Value | str

WORD = "unsigned long"
C_TYPES = {
    "c": "signed char",
    "C": "unsigned char",
    "s": "short",
    "S": "unsigned short",
    "i": "int",
    "I": "unsigned int",
    "l": "int",
    "L": "unsigned int",
    "q": "long",
    "f": "float",
    "d": "double",
    "D": "double",
    "B": "unsigned char",
    "*": "char *",
    "^": "void *",
    "v": "void",
}
LITERALS = {"nil": 0, "Nil": 0, "NULL": 0, "NO": 0, "YES": 1}
NAME = r"[A-Za-z_$][\w$]*"
TOKEN = re.compile(rf"""@?"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|{NAME}|\d[\w.]*|::|\S""")
IRQ_MASKED = 1 << 7


def outermost(source: str) -> Iterator[re.Match[str]]:
    """The tokens that are inside no brackets, and the outermost brackets themselves."""
    depth = 0
    for token in TOKEN.finditer(source):
        depth -= token[0] in ")]}"
        if depth == 0:
            yield token
        depth += token[0] in "([{"
    if depth != 0:
        raise gdb.GdbError(f"the brackets do not match in {source}")


def evaluate(source: str) -> Value:
    source = source.strip()
    tokens = list(outermost(source))
    words = [token[0] for token in tokens]
    match words:
        case []:
            raise gdb.GdbError("an expression is missing")
        case ["[", "]"]:
            return evaluate_send(source[1:-1])
        case ["(", ")"]:
            return evaluate(source[1:-1])
        case ["@", "selector", "(", ")"]:
            return gdb.Value(selector(source[tokens[2].end() : -1].replace(" ", "")))
        case ["@", *_]:
            return box(evaluate(source[1:]))
        case [literal] if literal.startswith('@"'):
            return string(literal[1:])
        case [name] if name in LITERALS:
            return gdb.Value(LITERALS[name])
        case [name] if re.fullmatch(NAME, name) and not is_variable(name):
            if cls := class_named(name):
                return Object(cls)
        case ["(", ")", "[", "]"] if re.fullmatch(
            rf"\s*{NAME}[\s*]*", source[1 : tokens[1].start()]
        ):
            # lldb needs a cast to know a result's type. Here the method's encoding says.
            if not is_variable(source[1 : tokens[1].start()].strip()):
                return evaluate(source[tokens[2].start() :])
        case [*base, ".", name] if is_postfix(base):
            owner = evaluate(source[: tokens[-2].start()])
            if (receiver := as_object(owner)) is not None:
                return send(receiver, getter(receiver, name), [])
            if isinstance(owner, gdb.Value) and not is_rust():
                return owner[name]
        case [*base, "[", "]"] if is_postfix(base):
            if (receiver := as_object(evaluate(source[: tokens[-2].start()]))) is not None:
                key = evaluate(source[tokens[-2].end() : -1])
                is_index = as_object(key) is None
                name = "objectAtIndexedSubscript:" if is_index else "objectForKeyedSubscript:"
                return send(receiver, name, [key])
    if any(token[0].startswith("@") for token in TOKEN.finditer(source)):
        raise gdb.GdbError("a literal can stand alone, or be a receiver or an argument")
    return gdb.parse_and_eval(source)


def is_postfix(words: list[str]) -> bool:
    """Whether there is no operator that binds more loosely than a dot."""
    operators = "".join(word for word in words if not re.match(r'[\w$.()\[\]]|@?"', word))
    return bool(words) and not operators.replace("->", "")


def is_rust() -> bool:
    return bool(gdb.selected_frame().language() == "rust")


def is_variable(name: str) -> bool:
    symbol, is_ivar = gdb.lookup_symbol(name)
    return (
        name.startswith("$")
        or is_ivar
        or bool(symbol and symbol.addr_class != gdb.SYMBOL_LOC_TYPEDEF)
    )


def evaluate_send(inside: str) -> Value:
    tokens = list(outermost(inside))
    colons = [index for index, token in enumerate(tokens) if token[0] == ":"]
    keywords = [tokens[index - 1] for index in colons] or tokens[-1:]
    if not keywords or keywords[0].start() == tokens[0].start():
        raise gdb.GdbError(f"[{inside}] needs a receiver and a selector")
    receiver = evaluate(inside[: keywords[0].start()])
    ends = [keyword.start() for keyword in keywords[1:]] + [len(inside)]
    sources = [inside[tokens[colon].end() : end] for colon, end in zip(colons, ends)]
    arguments = [evaluate(part) for source in sources for part in split_at_commas(source)]
    name = "".join(keyword[0] + ":" * bool(colons) for keyword in keywords)
    address = as_object(receiver)
    return send(word_in(receiver) if address is None else address, name, arguments)


def split_at_commas(source: str) -> list[str]:
    cuts = [-1, *(token.start() for token in outermost(source) if token[0] == ","), len(source)]
    return [source[start + 1 : end] for start, end in pairwise(cuts)]


def word_in(value: Value) -> int:
    if isinstance(value, str):
        raise gdb.GdbError("this program has no Foundation, and so no string objects")
    return value.address if isinstance(value, Object) else word_of(value)


def as_object(value: Value) -> int | None:
    """Its address, if its type is that of an object."""
    if not isinstance(value, gdb.Value):
        return word_in(value)
    name, kind = str(value.type.unqualified()), value.type.strip_typedefs()
    if name in ("id", "Class") or is_instance_pointer(kind):
        return word_of(value)
    # Rust's wrappers, and the classes that a header only names.
    is_word = kind.sizeof == 8 and kind.code in (gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_STRUCT)
    return word_of(value) if is_word and class_of(word_of(value)) else None


def address_of(symbol: str) -> int | None:
    try:
        with gdb.with_parameter("language", "c"):
            return int(gdb.parse_and_eval(f"({WORD})&'{symbol}'"))
    except gdb.error:
        return None


def class_named(name: str) -> int | None:
    in_image = address_of(f"OBJC_CLASS_$_{name}")
    if in_image or not can_call() or not address_of("objc_getClass"):
        return in_image
    with c_string(name) as pointer:
        return call_words("objc_getClass", pointer)


def can_call() -> bool:
    """The runtime masks interrupts while it holds a lock, which a call might wait for."""
    return not int(gdb.newest_frame().read_register("cpsr")) & IRQ_MASKED


def call(function: str, result: str, arguments: list[tuple[str, gdb.Value]]) -> gdb.Value:
    """Calls a function of the program's, with each argument's C type. No breakpoint stops it."""
    if not can_call():
        raise gdb.GdbError("the program holds a lock here, so nothing can be sent: `finish` first")
    address = address_of(function)
    if address is None:
        raise gdb.GdbError(f"{function} was not linked: give `debug` the sources or the project")
    for index, (_, value) in enumerate(arguments):
        gdb.set_convenience_variable(f"_argument{index}", value)
    types = ", ".join(kind for kind, _ in arguments)
    values = ", ".join(f"({kind})$_argument{index}" for index, (kind, _) in enumerate(arguments))
    enabled = [breakpoint for breakpoint in gdb.breakpoints() if breakpoint.enabled]
    try:
        for breakpoint in enabled:
            breakpoint.enabled = False
        with gdb.with_parameter("language", "c"):
            return gdb.parse_and_eval(f"(({result} (*)({types})){address:#x})({values})")
    finally:
        for breakpoint in enabled:
            breakpoint.enabled = True


def call_words(function: str, *words: int) -> int:
    return int(call(function, WORD, [(WORD, gdb.Value(word)) for word in words]))


@contextmanager
def c_string(string: str) -> Iterator[int]:
    data = string.encode()
    pointer = call_words("malloc_zone_calloc", 0, 1, len(data) + 1)
    gdb.selected_inferior().write_memory(pointer, data + b"\0")
    yield pointer
    call_words("malloc_zone_free", 0, pointer)


def take_text(pointer: int) -> str:
    """Reads a string that the runtime has copied, and frees it."""
    found = text(pointer) if pointer else ""
    call_words("malloc_zone_free", 0, pointer)
    return found


def selector(name: str) -> int:
    with c_string(name) as pointer:
        return call_words("sel_registerName", pointer)


def getter(receiver: int, name: str) -> str:
    if receiver == 0:
        return name
    with c_string(name) as pointer, c_string("G") as attribute:
        found = call_words("class_getProperty", call_words("object_getClass", receiver), pointer)
        return take_text(call_words("property_copyAttributeValue", found, attribute)) or name


def c_type(encoding: str) -> str:
    if structure := re.match(r"\{(\w+)", encoding):
        return f"struct {structure[1]}"
    return C_TYPES.get(encoding[:1], WORD)


def send(receiver: int, name: str, arguments: list[Value]) -> Value:
    if receiver == 0:
        return Object(0)
    if receiver < TAGGED and class_of(receiver) is None:
        raise gdb.GdbError(f"{receiver:#x} is not an object")
    cls, sent = call_words("object_getClass", receiver), selector(name)
    method = call_words("class_getInstanceMethod", cls, sent)
    if not method:
        sign = "+" if is_metaclass(cls) else "-"
        raise gdb.GdbError(f"there is no method {sign}[{class_name(cls)} {name}]")

    def encoding(function: str, *index: int) -> str:
        return take_text(call_words(function, method, *index)).lstrip(QUALIFIERS)

    typed = [(WORD, gdb.Value(receiver)), (WORD, gdb.Value(sent))]
    for index, argument in enumerate(arguments, start=2):
        value = argument if isinstance(argument, gdb.Value) else gdb.Value(word_in(argument))
        # A variadic argument has no encoding, and goes by its own type.
        own = "d" if value.type.strip_typedefs().code == gdb.TYPE_CODE_FLT else "Q"
        kind = c_type(encoding("method_copyArgumentType", index) or own)
        if value.type.code == gdb.TYPE_CODE_ARRAY and value.address is None:
            with c_string(value.string()) as pointer:
                copy = call_words("sel_registerName", pointer)  # a copy that is never freed
            value = gdb.Value(copy)
        typed.append((kind, value if kind != WORD else gdb.Value(word_of(value))))
    result = encoding("method_copyReturnType")
    returned = call("objc_msgSend", c_type(result), typed)
    match result[:1]:
        case "@" | "#":
            return Object(int(returned))
        case ":":
            return f"@selector({text(int(returned))})" if returned else "NULL"
        case "B" | "c" | "C":
            return gdb.Value(bool(returned) if result == "B" else int(returned))
    return returned


def string(quoted: str) -> Value:
    contents: str = json.loads(quoted, strict=False)
    cls = address_of("OBJC_CLASS_$_NSString")
    if cls is None:
        return contents
    with c_string(contents) as pointer:
        return send(cls, "stringWithUTF8String:", [gdb.Value(pointer)])


def box(value: Value) -> Value:
    cls = address_of("OBJC_CLASS_$_NSNumber")
    if cls is None or not isinstance(value, gdb.Value):
        raise gdb.GdbError("only a number can follow @ here, and only with Foundation")
    is_float = value.type.strip_typedefs().code == gdb.TYPE_CODE_FLT
    return send(cls, "numberWithDouble:" if is_float else "numberWithLong:", [value])


def describe(value: Value) -> str:
    """With Foundation, an object is asked. The runtime may be half-way through making one."""
    if isinstance(value, str):
        return value
    address = as_object(value)
    if address is None and isinstance(value, gdb.Value):
        is_word = value.type.sizeof == 8 and value.type.strip_typedefs().code != gdb.TYPE_CODE_FLT
        if not is_word or not (class_of(word_of(value)) or "NonNull" in str(value.type)):
            return str(value)
    address = word_in(value)
    is_object = address >= TAGGED or class_of(address) is not None
    in_runtime = (gdb.newest_frame().name() or "").startswith(("bare_objc_", "objc_", "_objc_"))
    if is_object and not in_runtime and can_call() and address_of("OBJC_CLASS_$_NSString"):
        description = word_in(send(address, "debugDescription", []))
        if description:
            return text(word_in(send(description, "UTF8String", [])))
    return show_object(address)
