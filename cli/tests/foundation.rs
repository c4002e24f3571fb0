//! Foundation's headers declare only what exists, with the types that it has.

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

/// Prints each method of the protocol that the class lacks, or has with other types.
const COMPARE: &str = r#"
#import <Foundation/Foundation.h>
#import <objc/runtime.h>
typedef id ObjectType, KeyType;
static int methods;

static char kind(const char *type) {
    type += strspn(type, "rV");
    return strchr("^*[", *type) ? '^' : *type == '{' ? type[strlen(type) - 2] : *type;
}

static bool agree(const char *declared, Method method) {
    NSMethodSignature *one = [NSMethodSignature signatureWithObjCTypes:declared];
    NSMethodSignature *two = [NSMethodSignature signatureWithObjCTypes:method_getTypeEncoding(method)];
    bool same = kind(one.methodReturnType) == kind(two.methodReturnType);
    for (NSUInteger at = 0; at < one.numberOfArguments; at++)
        same &= kind([one getArgumentTypeAtIndex:at]) == kind([two getArgumentTypeAtIndex:at]);
    return same;
}

static void compare(Class cls, Protocol *protocol) {
    for (int is_instance = 0; is_instance < 2; is_instance++) {
        unsigned count;
        struct objc_method_description *all = protocol_copyMethodDescriptionList(protocol, YES, is_instance, &count);
        for (unsigned at = 0; at < count; at++, methods++) {
            Method method = class_getInstanceMethod(is_instance ? cls : object_getClass(cls), all[at].name);
            if (!method || !agree(all[at].types, method))
                printf("%s %s\n", class_getName(cls), sel_getName(all[at].name));
        }
    }
}
"#;

#[test]
fn all_that_is_declared_exists() {
    let (mut source, mut main) = (COMPARE.to_owned(), String::new());
    let text: String = headers().iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    // Each interface becomes a protocol, so that the compiler lists its methods.
    for (index, interface) in text.split("\n@interface ").skip(1).enumerate() {
        let class = interface.split([' ', '<']).next().unwrap();
        let lines = interface.split("@end").next().unwrap().lines();
        let body: Vec<_> = lines.skip_while(|line| !line.starts_with(['-', '+', '@'])).collect();
        writeln!(source, "@protocol P{index}\n{}\n@end", body.join("\n")).unwrap();
        writeln!(main, "compare([{class} class], @protocol(P{index}));").unwrap();
    }
    for declaration in text.split("\nFOUNDATION_EXPORT ").skip(1) {
        let head = declaration.split(['(', ';']).next().unwrap();
        let name = head.rsplit([' ', '*']).next().unwrap();
        writeln!(main, "__asm__ volatile(\"\" : : \"r\"(&{name}));").unwrap();
    }
    writeln!(source, "int main(void) {{ {main} puts(methods > 400 ? \"all\" : \"few\"); }}")
        .unwrap();
    assert_eq!(run_files(&[("main.m".into(), source)], &["-fno-objc-arc", "-w"]), "all\n");
}
