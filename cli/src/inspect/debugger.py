"""What `bare-objc debug` adds to gdb: `po`, `isa`, `class`, `cache`, and printers.

It reads the runtime's structures from memory, with offsets from the runtime's own debugging
information, so it works wherever the program has stopped.
"""

import functools
import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

import gdb
from gdb.FrameDecorator import FrameDecorator
from gdb.unwinder import Unwinder, register_unwinder

KERNEL = "bare_objc_kernel::"
RUNTIME = "bare_objc_runtime::"
CLASS_OBJECT = RUNTIME + "class::class_object::ClassObject"
CLASS_INFO = RUNTIME + "class::info::ClassInfo"
CLASS_DESCRIPTION = RUNTIME + "class::metadata::ClassDescription"
PLUMBING = re.compile(r"::(body|fallible|general)$|::\{closure|::message::known::|::message::call::")

LONGEST_TEXT = 1 << 16
TAGGED = 1 << 63

# `debugger.rs` makes these from the crate that the runtime itself takes them from.
ABI = json.loads(os.environ["BARE_OBJC_ABI"])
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


def description(address: int) -> str | None:
    """Foundation's `debugDescription`. The runtime may hold a lock, so only the program asks."""
    is_object = address >= TAGGED or class_of(address) is not None
    if not is_object or gdb.newest_frame().language() in ("rust", "asm", "unknown"):
        return None

    def call(function: str, *arguments: object) -> int:
        types = ", ".join(["unsigned long"] * len(arguments))
        values = ", ".join(f"(unsigned long){argument}" for argument in arguments)
        expression = f"((unsigned long (*)({types})){function})({values})"
        return int(gdb.parse_and_eval(expression))

    def send(receiver: int, selector: str) -> int:
        return call("objc_msgSend", receiver, call("sel_registerName", f'"{selector}"'))

    if "No symbol" in symbol_address("OBJC_CLASS_$_NSString"):
        return None
    enabled = [breakpoint for breakpoint in gdb.breakpoints() if breakpoint.enabled]
    try:
        for breakpoint in enabled:
            breakpoint.enabled = False
        with gdb.with_parameter("language", "c"):
            string = send(send(address, "debugDescription"), "UTF8String")
    finally:
        for breakpoint in enabled:
            breakpoint.enabled = True
    return text(string) if string else None


def symbol_address(name: str) -> str:
    try:
        return str(gdb.execute(f"info address {name}", to_string=True))
    except gdb.error as error:
        return str(error)


def command(name: str) -> Callable[[Callable[[int], None]], None]:
    """Makes a gdb command of a function that takes the word that an expression gives."""

    def define(function: Callable[[int], None]) -> None:
        class Command(gdb.Command):
            __doc__ = function.__doc__

            def invoke(self, argument: str, from_tty: bool) -> None:
                try:
                    function(word_of(gdb.parse_and_eval(argument)))
                except gdb.error as error:
                    raise gdb.GdbError(str(error)) from None

        Command(name, gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)

    return define


def class_in(address: int) -> int:
    """A class itself, or an instance's class."""
    cls = class_of(address)
    if cls is None:
        raise gdb.GdbError(f"{show_object(address)} is neither a class nor an object with an isa")
    return address if is_metaclass(cls) else cls


@command("po")
def print_object(address: int) -> None:
    """Print an object: its class and address, or with Foundation its description."""
    print(description(address) or show_object(address))


@command("isa")
def print_isa(address: int) -> None:
    """Draw an object's isa, field by field. It also takes the isa word itself."""
    word = address if address & 1 else read(address)
    name = class_name(word & CLASS_MASK) if is_class(word & CLASS_MASK) else None
    arguments = [os.environ["BARE_OBJC_COMMAND"], "isa", hex(word)]
    sys.stdout.flush()
    subprocess.run(arguments + ([f"--class={name}"] if name else []), check=False)


@command("class")
def print_class(address: int) -> None:
    """Print a class, or an object's class: its superclasses, size and open fast paths."""
    cls = class_in(address)
    lineage = [cls]
    while superclass := field(CLASS_OBJECT, lineage[-1], "superclass"):
        lineage.append(superclass)
    print(" : ".join(map(class_name, lineage)), f"at {cls:#x}")
    info = info_of(cls)
    if not info:
        print("  not realised: nothing has used it yet")
        return
    shortcuts = field(CLASS_OBJECT, cls, "shortcuts")
    open_paths = [name for name, mask in SHORTCUTS if shortcuts & mask]
    rows = {
        "ivars end at": field(CLASS_INFO, info, "ivars_end"),
        "+initialize": INITIALIZATION[field(CLASS_INFO, info, "initialization")],
        "fresh isa": show_isa(field(CLASS_OBJECT, cls, "fresh_isa")),
        "fast paths": ", ".join(open_paths) or "none",
    }
    for label, value in rows.items():
        print(f"  {label:13} {value}")


@command("cache")
def print_cache(address: int) -> None:
    """Print the method caches of a class, or of an object's class, bucket by bucket."""
    cls = class_in(address)
    for kind, owner in ("instance", cls), ("class", read(cls)):
        word = field(CLASS_OBJECT, owner, "cache")
        used = list(buckets(word))
        summary = f"{len(used)} of {capacity(word)} buckets" if used else "empty"
        print(f"{class_name(cls)}'s {kind} methods: {summary}")
        width = max((len(selector) for _, selector, _ in used), default=0)
        for index, selector, answer in used:
            print(f"  {index:4}  {selector:{width}}  {answer}")


def show_info(info: int) -> str:
    return f"{class_name(field(CLASS_INFO, info, 'class'))}'s info"


def show_class(word: int) -> str:
    """The headers declare an object's isa as a `Class`."""
    return show_isa(word) if word & 1 else show_object(word)


PRINTERS: dict[str, Callable[[int], str]] = {
    "id": show_object,
    "Class": show_class,
    "SEL": show_selector,
    "bare_objc_abi::isa::Isa": show_isa,
    RUNTIME + "class::id::AtomicIsa": show_isa,
    RUNTIME + "class::id::Id": show_object,
    RUNTIME + "class::id::Obj": show_object,
    RUNTIME + "class::selector::Sel": show_selector,
    RUNTIME + "class::text::Text": lambda address: f'"{text(address)}"',
    RUNTIME + "class::cache::Cache": show_cache,
    RUNTIME + "class::class_object::Class": show_object,
    "core::ptr::non_null::NonNull<u8>": hex,
}


class Printer:
    def __init__(self, shown: str) -> None:
        self.shown = shown

    def to_string(self) -> str:
        return self.shown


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


def show(value: gdb.Value) -> str | None:
    kind = value.type.unqualified()
    name = kind.name or ""
    # An `Option` that takes one word is a pointer, or zero.
    inner = name.removeprefix("core::option::Option<").removesuffix(">")
    if inner != name and (inner in PRINTERS or inner.startswith("&")) and kind.sizeof == 8:
        return PRINTERS.get(inner, hex)(word) if (word := word_of(value)) else "None"
    if kind.code == gdb.TYPE_CODE_PTR and kind.target().name == CLASS_INFO:
        return show_info(word_of(value))
    if name in PRINTERS:
        return PRINTERS[name](word_of(value))
    if is_instance_pointer(kind.strip_typedefs()):
        return show_object(word_of(value))
    if name.startswith(RUNTIME) and kind.code == gdb.TYPE_CODE_ENUM:
        return str(value.format_string(raw=True)).rsplit("::", 1)[-1]
    return None


def find_printer(value: gdb.Value) -> Printer | None:
    try:
        shown = None if value.is_optimized_out else show(value)
    except (gdb.error, OverflowError):
        return None  # a variable that has not been set yet
    return Printer(shown) if shown else None


class ShortFrame(FrameDecorator):
    """A frame of the runtime's, without its module path and its generic arguments."""

    # gdb gives an address when it knows no name, though its stubs say otherwise.
    def function(self) -> str | int:  # type: ignore[override]
        name: str | int = super().function()
        if isinstance(name, str) and name.startswith(RUNTIME):
            return name.split("<")[0].split("::", 3)[-1]
        return name


class FrameFilter:
    """Leaves out of `backtrace` the frames that only pass a call on. `-no-filters` shows them."""

    name, priority, enabled = "bare-objc", 100, True

    def filter(self, iterator: Iterator[Any]) -> Iterator[FrameDecorator]:
        for frame in iterator:
            name = str(frame.function())
            if not (name.startswith(RUNTIME) and PLUMBING.search(name.split("<")[0])):
                yield ShortFrame(frame)


class FaultUnwinder(Unwinder):
    """A fault is reported from another stack. This joins that to the frame that faulted."""

    def __init__(self) -> None:
        super().__init__("bare-objc fault")
        self.breakpoint = gdb.Breakpoint(function=KERNEL + "traps::fault::stop", internal=True)
        self.breakpoint.silent = True
        self.handler_sp: int | None = None
        self.site: dict[str, int] = {}

    def on_stop(self, event: gdb.StopEvent) -> None:
        if self.breakpoint not in getattr(event, "breakpoints", []):
            return
        handler = gdb.newest_frame()
        site = handler.read_var("site")
        self.site = {name: int(site[name]) for name in ("pc", "lr", "sp", "fp")}
        self.handler_sp = int(handler.read_register("sp"))
        gdb.invalidate_cached_frames()
        print("The program has faulted. `continue` says how, and ends it.")
        gdb.execute("frame 1")

    def __call__(self, pending_frame: gdb.PendingFrame) -> "gdb.UnwindInfo | None":
        if int(pending_frame.read_register("sp")) != self.handler_sp:
            return None
        site = self.site
        # gdb takes a caller's pc for a return address, and looks just before it.
        registers = {"pc": site["pc"] + 4, "sp": site["sp"], "x29": site["fp"], "x30": site["lr"]}
        values = {
            name: gdb.Value(word).cast(pending_frame.read_register(name).type)
            for name, word in registers.items()
        }
        info = pending_frame.create_unwind_info(SimpleNamespace(sp=values["sp"], pc=values["pc"]))
        for name, value in values.items():
            info.add_saved_register(name, value)
        return info


def disconnect(_: gdb.GdbExitingEvent) -> None:
    """`bare-objc` then ends QEMU, which would complain if gdb did."""
    if gdb.selected_inferior().connection is not None:
        gdb.execute("disconnect", to_string=True)


def start() -> None:
    gdb.current_progspace().pretty_printers.append(find_printer)
    gdb.current_progspace().frame_filters[FrameFilter.name] = FrameFilter()
    for line in [
        "set print frame-arguments all",
        "set print inferior-events off",
        # `quit` then asks about killing the program, and not about detaching from it.
        "set remote query-attached-packet off",
        # `step` passes over Rust's own library, and the insides of bit flags.
        "skip -rfunction ^(core|alloc)::",
        "skip -rfunction ::InternalBitFlags::|::from_bits_retain$|::(Shortcuts|Traits)::",
    ]:
        gdb.execute(line, to_string=True)
    # A fatal error stops here, with its stack still in place.
    gdb.Breakpoint(function=KERNEL + "crash::fatal", internal=True)
    unwinder = FaultUnwinder()
    register_unwinder(None, unwinder)
    gdb.events.stop.connect(unwinder.on_stop)
    gdb.events.gdb_exiting.connect(disconnect)
    gdb.Breakpoint(function="main", qualified=True, temporary=True, internal=True)
    with gdb.with_parameter("suppress-cli-notifications", True):
        gdb.execute(f"target remote {os.environ['BARE_OBJC_SOCKET']}", to_string=True)
        gdb.execute("continue")
    gdb.execute("frame")
    print("Try `break call_alloc`, `continue`, `step`; and `po`, `isa`, `class` or `cache` EXPR.")


start()
