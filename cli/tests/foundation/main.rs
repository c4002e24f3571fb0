//! Foundation's headers declare all that it defines and nothing else, with the same types.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

fn headers() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../foundation/include/Foundation");
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// Runs these files as one program that must succeed, and returns what it prints.
fn run_files(files: &[(String, String)], options: &[&str]) -> String {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_bare-objc"));
    command.env_remove("BARE_OBJC_OPTIONS").stdin(Stdio::null());
    command.args(["run", "--timeout", "120"]).arg(folder.path()).args(options);
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn each_header_compiles_alone() {
    let mut files = vec![("main.c".into(), "int main(void) {}".into())];
    for (index, header) in headers().iter().enumerate() {
        // By its path, since the compiler keeps quiet about what it finds in a system folder.
        let language = if header.ends_with("Foundation.h") { "mm" } else { "m" };
        files.push((format!("{index}.{language}"), format!("#import {header:?}\n")));
    }
    run_files(&files, &["-Wall", "-Wextra", "-Werror"]);
}

/// An `@interface` as a protocol, so that the compiler lists its methods. Returns its class too.
fn as_protocol<'a>(interface: &'a str, name: &str, protocols: &[&str]) -> (&'a str, String) {
    let interface = interface.split("@end").next().unwrap();
    let starts = ["\n-", "\n+", "\n@"].map(|mark| interface.find(mark).unwrap_or(interface.len()));
    let (head, body) = interface.split_at(starts.into_iter().min().unwrap());
    let head = head.split(['{', '/']).next().unwrap();
    let listed = head.rsplit_once('<').map_or("", |(_, list)| list).split([' ', ',', '>']);
    let adopted: Vec<_> = listed.filter(|word| protocols.contains(word)).collect();
    let adopted =
        if adopted.is_empty() { String::new() } else { format!("<{}>", adopted.join(", ")) };
    let class = head.split([' ', '<', '\n']).next().unwrap();
    (class, format!("@protocol {name} {adopted}\n{body}\n@end\n"))
}

#[test]
fn the_headers_and_the_definitions_agree() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../runtime/include/objc/NSObject.h");
    let all = headers().into_iter().chain([root]);
    let text: String = all.map(|path| fs::read_to_string(path).unwrap()).collect();
    let names = text.split("\n@protocol ").skip(1);
    let protocols: Vec<_> = names.filter_map(|rest| rest.split([' ', '\n']).next()).collect();

    let (mut source, mut table) = (include_str!("compare.h").to_owned(), String::new());
    for (index, interface) in text.split("\n@interface ").skip(1).enumerate() {
        let (class, protocol) = as_protocol(interface, &format!("P{index}"), &protocols);
        source += &protocol;
        // The class that literals have goes by another name at run time, as on a Mac.
        let class = if class == "NSConstantString" { "__NSCFConstantString" } else { class };
        write!(table, "{{{class:?}, @protocol(P{index})}}, ").unwrap();
    }
    source += "int main(void) {\n";
    for declaration in text.split("\nFOUNDATION_EXPORT ").skip(1) {
        let head = declaration.split(['(', ';']).next().unwrap();
        let name = head.rsplit([' ', '*']).next().unwrap();
        writeln!(source, "__asm__ volatile(\"\" : : \"r\"(&{name}));").unwrap();
    }
    writeln!(source, "check((Interface[]){{ {table} {{}} }}); }}").unwrap();
    let report = run_files(&[("main.m".into(), source)], &["-fno-objc-arc", "-w"]);
    assert!(report == "all\n", "{report}");
}

#[test]
fn an_image_has_only_what_its_program_can_reach() {
    let folder = TempDir::new().unwrap();
    let (source, image) = (folder.path().join("main.m"), folder.path().join("main.img"));
    let program = r#"int main(void) { NSLog(@"%@", @[ @1, @"two" ]); }"#;
    fs::write(&source, format!("#import <Foundation/Foundation.h>\n{program}")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_bare-objc"));
    assert!(command.arg("image").arg(&source).arg("-o").arg(&image).status().unwrap().success());
    let bytes = fs::read(&image).unwrap();
    let has = |name: &str| bytes.windows(name.len()).any(|window| window == name.as_bytes());
    assert!(has("__NSArrayI") && !has("NSMutableIndexSet"));
    assert!(bytes.len() < 1_023_000, "the image has {} bytes", bytes.len());
}

#[test]
fn a_computed_name_reaches_every_class_and_method() {
    let source = r#"#import <Foundation/Foundation.h>
        int main(void) {
            id found = NSClassFromString([@"NSMutableIndex" stringByAppendingString:@"Set"]);
            NSString *name = [@"index" stringByAppendingString:@"Set"];
            id made = [found performSelector:NSSelectorFromString(name)];
            puts([[made valueForKeyPath:@"count.stringValue"] UTF8String]);
        }"#;
    assert_eq!(run_files(&[("main.m".into(), source.into())], &["-w"]), "0\n");
}
