//! Xcode projects.

use crate::Folder;

const PROJECT: &str = include_str!("project.pbxproj");
const FILE: &str = "x/App.xcodeproj/project.pbxproj";

const MAIN: &str = r#"#import <Gadgets/Kit.h>
#import <far.h>
int old(void);
int main(int count, char **words) {
    printf("%s %s %d %d %d %d %d\n", words[0], WORD, __has_feature(objc_arc), old(), kit(), FAR, BASE);
}"#;

const BASE: &str = "\u{feff}// Shared\r\n#include \"More.xcconfig\"\r\n\
                    GCC_PREPROCESSOR_DEFINITIONS[sdk=macosx*] = BASE=$(NUMBER) // seven\r\n\
                    GCC_PREPROCESSOR_DEFINITIONS[sdk=watchos*] = BASE=0\r\n";

fn project(text: &str) -> Folder {
    Folder::with(&[
        (FILE, text),
        ("x/Base.xcconfig", BASE),
        ("x/More.xcconfig", "NUMBER = 7"),
        ("x/App/App-Prefix.pch", "#include <stdio.h>"),
        ("x/App/main.m", MAIN),
        ("x/App/vieux café.m", "int old(void) { return OWN + __has_feature(objc_arc); }"),
        ("x/Lib/Kit.m", "#import \"Kit.h\"\nint kit(void) { return 5 + __has_feature(objc_arc); }"),
        ("x/Lib/Public/Kit.h", "int kit(void);"),
        ("x/Third Party/a/b/far.h", "#define FAR 6"),
        ("x/Other/deep/main.m", "int main(void) { return STATUS; }"),
        ("x/Other/unused.m", "#error left out"),
    ])
}

#[test]
fn a_target_is_built_with_its_settings_and_its_libraries() {
    let folder = project(&format!("\u{feff}{}", PROJECT.replace('\n', "\r\n")));
    folder.expect("run x/App.xcodeproj/ --target 'My App'", 0, &["My App Debug 1 4 5 6 7\n"]);
    folder.expect("run x/App.xcodeproj --target Other", 9, &[]);
}

#[test]
fn a_target_that_cannot_be_told_is_asked_for() {
    let folder = project(PROJECT);
    folder.expect("run x/App.xcodeproj", 1, &["choose with --target from My App, Other"]);
    folder.expect("run x/App.xcodeproj --target Ap", 1, &["no target Ap, only My App, Gadgets"]);
    folder.expect("run x/App/main.m --target App", 1, &["needs an Xcode project"]);
}

#[test]
fn a_damaged_project_is_refused_with_the_cause() {
    for (text, cause) in [
        (PROJECT[..900].to_owned(), "project.pbxproj is damaged"),
        ("{ objects = (); }".to_owned(), "describes no project"),
        (PROJECT.replace("\t\tG0 =", "<<<<<<< HEAD\nG0 ="), "merge conflict"),
        (PROJECT.replace("path = main.m", "path = lost.m"), "cannot read x/App/lost.m"),
        (PROJECT.replace("path = main.m", "path = main.swift"), "main.swift is Swift"),
        (
            PROJECT.replace("ARC = YES", "ARC = \"$(A)\"; A = \"$(B)\"; B = \"$(A)\""),
            "refers to itself",
        ),
    ] {
        project(&text).expect("run x/App.xcodeproj --target 'My App'", 1, &[cause]);
    }
}
