"""What `bare-objc debug` adds to gdb: `po`, `isa`, `class`, `cache`, `run`, and printers."""

import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

import gdb
from expressions import Value, describe, evaluate, word_in
from gdb.FrameDecorator import FrameDecorator
from gdb.unwinder import Unwinder, register_unwinder
from memory import (
    CLASS_INFO,
    CLASS_MASK,
    CLASS_OBJECT,
    INITIALIZATION,
    RUNTIME,
    SHORTCUTS,
    buckets,
    capacity,
    class_name,
    class_of,
    field,
    info_of,
    is_class,
    is_instance_pointer,
    is_metaclass,
    read,
    show_cache,
    show_isa,
    show_object,
    show_selector,
    text,
    word_of,
)

KERNEL = "bare_objc_kernel::"
EARLY = re.compile(r" load\]|_objc_init|_images|load_methods|attachCategories|readClass")
PLUMBING = re.compile(
    r"::(body|fallible|general)$|::\{closure|::message::known::|::message::call::"
)


def command(name: str) -> Callable[[Callable[[Value], None]], None]:
    """Makes a gdb command of a function that takes the value of an expression."""

    def define(function: Callable[[Value], None]) -> None:
        class Command(gdb.Command):
            __doc__ = function.__doc__

            def invoke(self, argument: str, from_tty: bool) -> None:
                try:
                    function(evaluate(argument))
                except gdb.error as error:
                    raise gdb.GdbError(str(error)) from None

        Command(name, gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)

    return define


def class_in(value: Value) -> int:
    """A class itself, or an instance's class."""
    address = word_in(value)
    cls = class_of(address)
    if cls is None:
        raise gdb.GdbError(f"{show_object(address)} is neither a class nor an object with an isa")
    return address if is_metaclass(cls) else cls


@command("po")
def print_object(value: Value) -> None:
    """Print an object: its class and address, or with Foundation its description.

    It knows sends, dots, subscripts, class names and literals: po [person greet:@"Ada"].length
    """
    if isinstance(value, gdb.Value) and value.type.code == gdb.TYPE_CODE_VOID:
        return
    print(describe(value))


@command("isa")
def print_isa(value: Value) -> None:
    """Draw an object's isa, field by field. It also takes the isa word itself."""
    address = word_in(value)
    word = address if address & 1 else read(address)
    name = class_name(word & CLASS_MASK) if is_class(word & CLASS_MASK) else None
    arguments = [os.environ["BARE_OBJC_COMMAND"], "isa", hex(word)]
    sys.stdout.flush()
    subprocess.run(arguments + ([f"--class={name}"] if name else []), check=False)


@command("class")
def print_class(value: Value) -> None:
    """Print a class, or an object's class: its superclasses, size and open fast paths."""
    cls = class_in(value)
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
    for label, shown in rows.items():
        print(f"  {label:13} {shown}")


@command("cache")
def print_cache(value: Value) -> None:
    """Print the method caches of a class, or of an object's class, bucket by bucket."""
    cls = class_in(value)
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
            if name != "general" and not (
                name.startswith(RUNTIME) and PLUMBING.search(name.split("<")[0])
            ):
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


class FunctionStops:
    """gdb stops at a function's first instruction, and shows whatever was inlined there instead."""

    def __init__(self) -> None:
        self.silenced: set[int] = set()

    def on_create(self, breakpoint: gdb.Breakpoint) -> None:
        name = breakpoint.location or ""
        if not breakpoint.visible or re.search(r"::|(^|:)\d+$|^\*", name):
            return
        blocks = [gdb.block_for_pc(location.address) for location in breakpoint.locations]
        if any(block and is_inlined_rust(block) for block in blocks):
            breakpoint.silent = True
            self.silenced.add(breakpoint.number)

    def on_stop(self, event: gdb.StopEvent) -> None:
        for breakpoint in getattr(event, "breakpoints", []):
            if breakpoint.number in self.silenced:
                frame: gdb.Frame | None = gdb.newest_frame()
                while frame and frame.type() == gdb.INLINE_FRAME:
                    frame = frame.older()
                (frame or gdb.newest_frame()).select()
                kind = "Temporary breakpoint" if breakpoint.temporary else "Breakpoint"
                shown = str(gdb.execute("frame", to_string=True)).split(maxsplit=1)[1]
                print(f"\n{kind} {breakpoint.number}, {shown}", end="")


def is_inlined_rust(innermost: gdb.Block) -> bool:
    functions = []
    block: gdb.Block | None = innermost
    while block:
        functions += [block.function.name] if block.function else []
        block = block.superblock
    return len(functions) > 1 and functions[-1].startswith("bare_objc_")


class Run(gdb.Command):
    """Start the program again, from before any +load, and keep the breakpoints."""

    def invoke(self, argument: str, from_tty: bool) -> None:
        if argument:
            raise gdb.GdbError("the program's arguments follow -- on the command line")
        gdb.execute("monitor system_reset", to_string=True)
        gdb.execute("maintenance flush register-cache", to_string=True)
        gdb.execute("continue")


def mention_run(breakpoint: gdb.Breakpoint) -> None:
    if EARLY.search(breakpoint.location or ""):
        print("That runs before main: `run` starts the program again.")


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
    gdb.events.breakpoint_created.connect(mention_run)
    stops = FunctionStops()
    gdb.events.breakpoint_created.connect(stops.on_create)
    gdb.events.stop.connect(stops.on_stop)
    Run("run", gdb.COMMAND_RUNNING)
    gdb.events.gdb_exiting.connect(disconnect)
    gdb.Breakpoint(function="main", qualified=True, temporary=True, internal=True)
    with gdb.with_parameter("suppress-cli-notifications", True):
        gdb.execute(f"target remote {os.environ['BARE_OBJC_SOCKET']}", to_string=True)
        gdb.execute("continue")
    gdb.execute("frame")
    print("Try `break callAlloc`, `continue`, `step`; and `po`, `isa`, `class` or `cache` EXPR.")


start()
