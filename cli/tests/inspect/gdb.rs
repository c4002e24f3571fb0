//! Scripted runs of `bare-objc debug`.

use super::{assert_in_order, command, outcome, place};

pub fn debug(source: &str, commands: &[impl AsRef<str>]) -> String {
    let mut gdb = command(&format!("debug --batch {source}"));
    gdb.args(commands.iter().flat_map(|command| ["--ex", command.as_ref()]));
    outcome(gdb).1
}

#[test]
fn gdb_steps_through_an_allocation() {
    let steps = ["call_alloc", "root_alloc_with_zone", "create_instance", "write_isa"];
    let mut commands = visits(&steps);
    commands.extend(["po block", "next", "next", "next", "po block", "print isa"].map(Into::into));
    commands.extend(["isa block", "class block", "backtrace"].map(Into::into));
    let session = debug("routes.m", &commands);
    assert_in_order(
        &session,
        &[
            r"main \(\) at routes.m:27",
            r"call_alloc.* \(class=Person, fallback=Alloc\)",
            r"root_alloc_with_zone.* \(class=Person\)",
            r"create_instance \(info=Person's info",
            "write_isa",
            "^0x[0-9a-f]+$",
            "^<Person: 0x[0-9a-f]+>$",
            r"= 0x000001af[0-9a-f]{8} \(Person, extra_rc 0, has_cxx_dtor\)",
            "shiftcls: Person",
            "^Person : NSObject",
            "fast paths +alloc, alloc_init, init, counting, dealloc, identity$",
            r" call_alloc \(class=Person, fallback=AllocWithZone\)",
            " objc_alloc ",
            " main ",
        ],
    );
}

#[test]
fn gdb_shows_the_programs_objects_ivars_and_caches() {
    let commands = ["break 32", "continue", "p first", "p first->age", "cache first", "continue"];
    assert_in_order(
        &debug("routes.m", &commands),
        &[
            "= <Person: 0x",
            "= 36$",
            "Person's class methods: 1 of 8 buckets",
            "alloc +_objc_rootAlloc$",
            "exited normally",
        ],
    );
}

#[test]
fn po_asks_foundation_for_a_description() {
    let session = debug("foundation.m", &["break 16", "continue", "po team->_members"]);
    assert_in_order(&session, &["Ada", "36"]);
}

#[test]
fn gdb_stops_where_the_program_crashes() {
    for name in ["abort", "fault"] {
        let mut gdb = command("debug --batch -fno-objc-arc crashes.m --ex continue --ex bt --");
        gdb.arg(name);
        let method =
            format!(r"^#.*-\[Victim {name}\] \(self=<Victim.*{}", place("crashes.m", name));
        assert_in_order(&outcome(gdb).1, &[&method, "^#.* main "]);
    }
}

/// Commands that stop once in each function, in turn.
pub fn visits(functions: &[&str]) -> Vec<String> {
    functions.iter().flat_map(|name| [format!("tbreak {name}"), "continue".into()]).collect()
}

#[test]
fn objc4s_names_are_breakpoints() {
    let names = [
        ("callAlloc", "call_alloc"),
        ("lookUpImpOrForward", "for_send"),
        ("+[NSObject alloc]", "_objc_rootAlloc"),
        ("_class_createInstanceFromZone", "create_instance"),
        ("instanceSize", "allocation_size"),
        ("initInstanceIsa", "write_isa"),
        ("rootRetain", "root_retain"),
        ("rootRelease", "root_release"),
    ];
    // `+new` makes the first object there, and is no `+alloc`.
    let with_foundation = [0, 3, 4, 5, 1].map(|index| names[index]);
    for (source, names) in [("wide.m", &names[..]), ("foundation.m", &with_foundation)] {
        let (objc4s, ours): (Vec<_>, Vec<_>) = names.iter().copied().unzip();
        let stops: Vec<_> =
            ours.iter().map(|it| format!(r"^Temporary breakpoint [\d.]+, .*{it}")).collect();
        let stops: Vec<_> = stops.iter().map(String::as_str).collect();
        assert_in_order(&debug(source, &visits(&objc4s)), &stops);
    }
}

#[test]
fn run_starts_again_from_before_load() {
    let session = debug("wide.m", &["break +[Wide load]", "run", "backtrace", "continue"]);
    assert_in_order(
        &session,
        &["before main", r"^Breakpoint .*\+\[Wide load\]", "run_load_methods", "exited normally"],
    );
}

#[test]
fn po_sends_messages_without_foundation() {
    let commands = [
        "break stopHere",
        "continue",
        "up",
        "po [wide sum:2 and:0.5]",
        "po wide.other",
        "po wide.other.late",
        "po [Wide class]",
        "po @\"x\"",
        "po [wide missing]",
        "class Wide",
        "cache Wide",
    ];
    assert_in_order(
        &debug("wide.m", &commands),
        &[
            r"^2\.5$",
            "^<Wide: 0x",
            "^77$",
            "^Wide$",
            "^x$",
            r"no method -\[Wide missing\]",
            "^Wide : NSObject",
            "Wide's instance methods",
            r"sum:and: +-\[Wide sum:and:\]",
        ],
    );
}

#[test]
fn an_ivar_past_byte_256_prints_its_value() {
    let commands =
        ["break stopHere", "continue", "up", "p wide->_late", "p wide->bits", "p wide->_other"];
    assert_in_order(&debug("wide.m", &commands), &["= 77$", "= 5$", "= <Wide: 0x"]);
}

#[test]
fn po_takes_foundations_literals_and_subscripts() {
    let commands = [
        "break 16",
        "continue",
        "po @\"é\"",
        "po [@\"ada\" uppercaseString]",
        "po team->_members[0]",
        "po team->_members.count",
        "po @42",
        "class Team",
        "cache team",
    ];
    assert_in_order(
        &debug("foundation.m", &commands),
        &["^é$", "^ADA$", "^Ada$", r"^\d$", "^42$", "^Team : NSObject", "Team's instance methods"],
    );
}
