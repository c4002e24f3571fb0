//! Folders of source: ARC, headers, advice, and what is compiled again.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::{Folder, expect};

const SAYS_ARC: &str = "int NAME(void) { return __has_feature(objc_arc); }\n";

#[test]
fn no_arc_reaches_only_what_it_names() {
    let main =
        "int a(void), b(void), c(void);\nint main(void) { return a() * 100 + b() * 10 + c(); }";
    let [a, b, c] = ["a", "b", "c"].map(|name| SAYS_ARC.replace("NAME", name));
    let folder = Folder::with(&[("main.m", main), ("old/a.m", &a), ("older/b.m", &b), ("c.m", &c)]);
    folder.expect("run . --no-arc old", 11, &[]);
    folder.expect("run . --no-arc ./older/../c.m --no-arc older/", 100, &[]);
    folder.expect("run . --no-arc lost", 1, &["cannot read lost"]);
    folder.expect("run c.m --no-arc old", 1, &["names none of the files"]);
}

#[test]
fn what_foundation_lacks_is_not_blamed_on_arc() {
    for (code, advice) in [
        ("[@\"a\" lasso:1];", "-[NSString lasso:] is not in this Foundation"),
        ("[NSArray arrayWithLasso:1];", "+[NSArray arrayWithLasso:] is not in this Foundation"),
        ("return @\"a\".lasso;", "NSString.lasso is not in this Foundation"),
        ("[NSLasso new]; CFLasso();", "CFLasso, NSLasso are not in this Foundation"),
        ("[[Mine new] lasso];", "a.m does not compile\n"),
        ("\n#import <XCTest/XCTest.h>\n", "run it with `bare-objc test`"),
    ] {
        let head = "#import <Foundation/Foundation.h>\n@interface Mine : NSObject\n@end\n";
        let folder = Folder::with(&[("a.m", &format!("{head}int main(void) {{ {code} }}"))]);
        assert!(!folder.expect("run a.m", 1, &[advice]).contains("no-arc"));
    }
}

#[test]
fn headers_are_found_at_any_depth_and_by_framework_style_names() {
    let main = "#import <Kit/One.h>\n#import \"Two.h\"\n#import <Kit/Deep/Er/One.h>\n\
                #import \"config.h\"\n#include <string.h>\n@import Extras;\n\
                int main(void) { return one + TWO + CONFIG + EXTRA + strlen(\"\"); }";
    let folder = Folder::with(&[
        ("App/main.m", main),
        ("Kit/Deep/Er/One.h", "static int one = 1;"),
        ("Kit/Other/Two.h", "#define TWO 2"),
        ("Kit/Other/String.h", "#error not the C library's"),
        ("Kit/mac/config.h", "#define CONFIG 10"),
        ("Kit/pi/config.h", "#define CONFIG 20"),
        ("Extras/Extras.h", "#define EXTRA 100"),
    ]);
    folder.expect("run . -I Kit/pi", 123, &[]);
}

#[test]
fn only_what_an_edit_touches_is_compiled_again() {
    let folder = Folder::with(&[
        ("src/main.c", "#include \"n.h\"\nint f7(void);\nint main(void) { return f7() + N; }"),
        ("far/n.h", "#define N 10\n#warning mind\n"),
    ]);
    for number in 1..100 {
        folder.write(&format!("src/{number}.c"), &format!("int f{number}(void) {{ return 1; }}"));
    }
    let clang = std::env::var("BARE_OBJC_CLANG").unwrap_or("clang-19".into());
    let counted = "case \"$*\" in *-MD*) echo >> compiled; esac";
    folder.write("clang", &format!("#!/bin/sh\n{counted}\nexec {clang} \"$@\"\n"));
    fs::set_permissions(folder.path("clang"), fs::Permissions::from_mode(0o755)).unwrap();
    let compiled = |status| {
        folder.write("compiled", "");
        let mut run = folder.command("run src -I near -I far");
        expect(run.env("BARE_OBJC_CLANG", folder.path("clang")), status, &["warning: mind"]);
        folder.read("compiled").len()
    };
    assert_eq!((compiled(11), compiled(11)), (100, 0));
    folder.write("src/7.c", "int f7(void) { return 2; }");
    assert_eq!(compiled(12), 1);
    folder.write("far/n.h", "#define N 20\n#warning mind\n");
    assert_eq!(compiled(22), 1);
    folder.write("src/8.c", &folder.read("src/8.c"));
    assert_eq!(compiled(22), 0);
}

#[test]
fn a_new_header_that_hides_another_is_noticed() {
    let main = "#include <n.h>\nint main(void) { return N; }";
    let folder = Folder::with(&[("a.c", main), ("far/n.h", "#define N 3"), ("near/x", "")]);
    folder.expect("run a.c -I near -I far", 3, &[]);
    folder.write("near/n.h", "#define N 4");
    folder.expect("run a.c -I near -I far", 4, &[]);
}

#[test]
fn compile_commands_are_written_though_a_file_is_broken_and_each_runs_as_it_stands() {
    let good = "@import Foundation;\n#import <Kit/k.h>\nNSString *name = K;";
    let folder =
        Folder::with(&[("a.m", "oops"), ("b c.m", good), ("Kit/x/k.h", "#define K @\"k\"")]);
    folder.expect("run --compile-commands .", 1, &["a.m does not compile"]);
    let entries: serde_json::Value =
        serde_json::from_str(&folder.read("compile_commands.json")).unwrap();
    assert_eq!(entries[1]["file"], "./b c.m");
    let words: Vec<String> = serde_json::from_value(entries[1]["arguments"].clone()).unwrap();
    let mut clang = std::process::Command::new(&words[0]);
    expect(clang.args(&words[1..]).current_dir(entries[1]["directory"].as_str().unwrap()), 0, &[]);
}
