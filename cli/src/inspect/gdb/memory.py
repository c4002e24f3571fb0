"""Reads the runtime's structures from memory.

The offsets come from the runtime's own debugging information, and nothing is called, so this works
wherever the program has stopped.
"""

import functools
import json
import os
from collections.abc import Iterator

import gdb

RUNTIME = "bare_objc_runtime::"
CLASS_OBJECT = RUNTIME + "class::class_object::ClassObject"
CLASS_INFO = RUNTIME + "class::info::ClassInfo"
CLASS_DESCRIPTION = RUNTIME + "class::metadata::ClassDescription"

LONGEST_TEXT = 1 << 16
TAGGED = 1 << 63

# `debugger.rs` makes these from the crate that the runtime itself takes them from.
ABI = json.loads(os.environ["BARE_OBJC_ABI"])
QUALIFIERS: str = ABI["qualifiers"]
CLASS_MASK: int = ABI["class_mask"]
ISA_FLAGS: list[tuple[str, int]] = ABI["isa_flags"]
EXTRA_RC_SHIFT: int = ABI["extra_rc_shift"]
META_FLAG: int = ABI["meta_flag"]
SHORTCUTS: list[tuple[str, int]] = ABI["shortcuts"]
INITIALIZATION: dict[int, str] = dict(ABI["initialization"])
TABLE_SHIFT: int = ABI["table_shift"]
BUCKET_SIZE: int = ABI["bucket_size"]
UNUSED_KEY: int = ABI["unused_key"]
KEY_STATES: dict[int, str] = dict(ABI["key_states"])


def read(address: int, size: int = 8) -> int:
    return int.from_bytes(gdb.selected_inferior().read_memory(address, size), "little")


def text(address: int) -> str:
    found = bytearray()
    while len(found) < LONGEST_TEXT and (byte := read(address + len(found), 1)):
        found.append(byte)
    return found.decode(errors="replace")


@functools.cache
def fields(structure: str) -> dict[str, tuple[int, int]]:
    """The offset and size of each field of one of the runtime's structures."""
    with gdb.with_parameter("language", "rust"):
        members = gdb.lookup_type(structure).fields()
    return {member.name: (member.bitpos // 8, member.type.sizeof) for member in members}


def field(structure: str, address: int, name: str) -> int:
    offset, size = fields(structure)[name]
    return read(address + offset, size)


def word_of(value: gdb.Value) -> int:
    """The word in a C pointer, or in one of Rust's wrappers round one."""
    kind = value.type.strip_typedefs()
    if kind.code != gdb.TYPE_CODE_STRUCT:
        return int(value) % (1 << 64)
    if kind.sizeof != 8:
        raise gdb.GdbError(f"{value.type} is not an object: it takes {kind.sizeof} bytes")
    if value.address is not None:
        return read(int(value.address))
    inner = [member for member in kind.fields() if member.type.sizeof and not member.artificial]
    return word_of(value[inner[0]]) if inner else 0


def is_class(address: int) -> bool:
    """Any class's chain of metaclasses soon reaches the root's, which is its own."""
    try:
        root = read(read(address))
        return address % 8 == 0 and root == read(root) and read(read(root + 8)) == root
    except (gdb.MemoryError, OverflowError):
        return False


def info_of(cls: int) -> int:
    """Zero until the class is realised."""
    return field(CLASS_OBJECT, cls, "info") * 16


def class_field(cls: int, name: str) -> int:
    """A field that a class has both before and after it is realised."""
    if info := info_of(cls):
        return field(CLASS_INFO, info, name)
    return field(CLASS_DESCRIPTION, field(CLASS_OBJECT, cls, "fresh_isa"), name)


def class_name(cls: int) -> str:
    return text(class_field(cls, "name"))


def is_metaclass(cls: int) -> bool:
    return bool(class_field(cls, "flags") & META_FLAG)


def class_of(address: int) -> int | None:
    """None if there is no object there, or its isa has not been written yet."""
    try:
        cls = read(address) & CLASS_MASK if 0 < address < TAGGED else 0
    except gdb.MemoryError:
        return None
    return cls if is_class(cls) else None


def show_object(address: int) -> str:
    if address == 0:
        return "nil"
    if address >= TAGGED:
        return f"<tagged pointer: {address:#x}>"
    cls = class_of(address)
    if cls is None:
        return f"{address:#x}"
    if is_metaclass(cls):
        return class_name(address) + (" (metaclass)" if is_metaclass(address) else "")
    return f"<{class_name(cls)}: {address:#x}>"


def show_isa(word: int) -> str:
    if not is_class(word & CLASS_MASK):
        return f"{word:#018x}"
    parts = [class_name(word & CLASS_MASK)]
    if word & 1:
        parts.append(f"extra_rc {word >> EXTRA_RC_SHIFT}")
        parts += [name for name, mask in ISA_FLAGS if word & mask]
    else:
        parts.append("raw")
    return f"{word:#018x} ({', '.join(parts)})"


def show_selector(address: int) -> str:
    return f"@selector({text(address)})" if address else "NULL"


def buckets(word: int) -> Iterator[tuple[int, str, str]]:
    """The index, selector and answer of each bucket in use."""
    for index in range(capacity(word)):
        bucket = (word >> TABLE_SHIFT) + index * BUCKET_SIZE
        key = read(bucket)
        if key != UNUSED_KEY:
            answer = KEY_STATES.get(key % BUCKET_SIZE) or function_at(read(bucket + 8))
            yield index, text(key - key % BUCKET_SIZE), answer


def capacity(word: int) -> int:
    return word % (1 << TABLE_SHIFT) // BUCKET_SIZE + 1


def function_at(address: int) -> str:
    symbol = str(gdb.execute(f"info symbol {address}", to_string=True))
    return symbol.split(" in section")[0] if " in section" in symbol else f"{address:#x}"


def show_cache(word: int) -> str:
    return "cache of {" + ", ".join(selector for _, selector, _ in buckets(word)) + "}"


def is_instance_pointer(kind: gdb.Type) -> bool:
    """Whether it is like `Person *`: a pointer to a structure that starts with an isa."""
    if kind.code != gdb.TYPE_CODE_PTR:
        return False
    kind = kind.target().strip_typedefs()
    while kind.code == gdb.TYPE_CODE_STRUCT and kind.fields():
        first = kind.fields()[0]
        if not first.is_base_class:
            return bool(first.name == "isa")
        kind = first.type.strip_typedefs()
    return False
