//! The whole-program optimiser, as the command's users meet it. `tests/optimiser` has programs
//! whose behaviour it must keep, and `generated` compares random ones.

use std::fs;
use std::process::{Command, Stdio};

const CLASS: &str = "#import <objc/NSObject.h>
#import <objc/runtime.h>
#include <pthread.h>
#include <stdio.h>
@interface Dog : NSObject
- (int)legs;
@end
";
const DOG: &str = "@implementation Dog\n- (int)legs { return 4; }\n@end\n";

struct Outcome {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

/// Runs the files, each of which starts with [`CLASS`] if it is Objective-C, at `-O2`.
fn run(files: &[(&str, &str)], options: &[&str]) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_bare-objc"));
    command.current_dir(&folder).env_remove("BARE_OBJC_OPTIONS").stdin(Stdio::null());
    command.args(["run", "--timeout", "60", "-O2"]).args(options);
    for (name, text) in files {
        let start = if name.ends_with(".m") { format!("{CLASS}#line 1\n") } else { String::new() };
        fs::write(folder.path().join(name), start + text).unwrap();
        command.arg(name);
    }
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Outcome { status: output.status.code(), stdout, stderr }
}

impl Outcome {
    #[track_caller]
    fn says(&self, text: &str) -> &Self {
        assert!(self.stderr.contains(text), "stderr lacks {text:?}:\n{}", self.stderr);
        self
    }

    #[track_caller]
    fn never_says(&self, text: &str) -> &Self {
        assert!(!self.stderr.contains(text), "stderr has {text:?}:\n{}", self.stderr);
        self
    }

    #[track_caller]
    fn exits(&self, status: i32) -> &Self {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        self
    }
}

#[test]
fn explain_counts_the_sends_and_names_each_line_that_cost_a_fact() {
    let main = "static void *idle(void *it) { return it; }
        static int three(id self, SEL _cmd) { return 3; }
        int main(void) {
            pthread_t thread;
            pthread_create(&thread, 0, idle, 0);
            class_replaceMethod([Dog class], @selector(legs), (IMP)three, \"i@:\");
            return [[Dog new] legs] + [[NSObject new] isProxy];
        }";
    run(&[("main.m", main), ("Dog.m", DOG)], &["--explain"])
        .exits(3)
        .says("bound 3 of 5 sends")
        .says("main.m:5: pthread_create: there may be threads")
        .says("main.m:6: class_replaceMethod: legs may be edited");
}

#[test]
fn a_program_that_names_no_thread_is_taken_to_have_none() {
    let main = "#import <Foundation/Foundation.h>
        int main(void) {
            static dispatch_once_t once;
            dispatch_once(&once, ^{ NSLog(@\"%@\", @{@\"dog\" : [@[ [Dog new] ] valueForKey:@\"legs\"]}); });
        }";
    run(&[("main.m", main), ("Dog.m", DOG)], &["--explain"])
        .exits(0)
        .says("bound")
        .never_says("threads");
}

#[test]
fn it_can_be_turned_off() {
    let main = "int main(void) { return [[Dog new] legs]; }";
    run(&[("main.m", main), ("Dog.m", DOG)], &["--explain", "-fno-whole-program"])
        .exits(4)
        .says("did not run");
}

#[test]
fn what_it_cannot_take_is_built_without_it() {
    let main = "id objc_retain(id object) { return object; }
        int main(void) { return [[Dog new] legs]; }";
    run(&[("main.m", main), ("Dog.m", DOG)], &["-fno-objc-arc"])
        .exits(4)
        .says("building file by file, as the optimiser gave up: the program defines its own objc_retain\n");
}

#[test]
fn files_keep_their_order_and_their_own_statics() {
    let category = |name: &str, legs: u8| {
        format!(
            "static int legs(void) {{ return {legs}; }}
             __attribute__((constructor)) static void start(void) {{ printf(\"start{name} \"); }}
             @implementation Dog ({name})
             + (void)load {{ printf(\"load{name} \"); }}
             - (int)legs {{ return legs(); }}
             @end"
        )
    };
    let [a, b, c] = [("A", 5), ("B", 6), ("C", 7)].map(|(name, legs)| category(name, legs));
    let main = "int main(void) { return [[Dog new] legs]; }";
    let files = [("b.m", &*b), ("main.m", main), ("c.m", &c), ("Dog.m", DOG), ("a.m", &a)];
    let outcome = run(&files, &[]);
    outcome.exits(5).never_says("file by file");
    assert_eq!(outcome.stdout, "loadB loadC loadA startB startC startA ");
}

#[test]
fn the_survey_sees_assembly() {
    let main = "int start(pthread_t *, void *, void *(*)(void *), void *);
        static void *idle(void *it) { return it; }
        int main(void) { pthread_t thread; return start(&thread, 0, idle, 0) + [[Dog new] legs]; }";
    let start = ".global start\nstart: b pthread_create\n";
    run(&[("main.m", main), ("Dog.m", DOG), ("start.s", start)], &["--explain"])
        .exits(4)
        .says("pthread_create");
}

/// A program that calls `hidden`, which is a function whose name only the assembler ever spells.
fn hiding(prefix: &str, suffix: &str, main: &str) -> Outcome {
    let text = format!(
        "__asm__(\".global hidden; hidden: .irp end, {suffix}; b {prefix}\\\\end; .endr\");
         void hidden(const void *, const void *, void *, const void *);
         static void *three(void *it) {{ return (void *)3; }}
         int main(void) {{ Dog *dog = [Dog new]; {main}; return [dog legs]; }}"
    );
    run(&[("main.m", &text), ("Dog.m", DOG)], &["-fno-objc-arc"])
}

#[test]
fn doing_what_the_survey_ruled_out_stops_the_program() {
    const RULED_OUT: &str = "which the optimiser had ruled out: build it with -fno-whole-program";
    hiding("pthread_", "create", "pthread_t thread; hidden(&thread, 0, three, 0)")
        .says(&format!("started a thread or an interrupt handler, {RULED_OUT}"));
    hiding("class_", "replaceMethod", "hidden([Dog class], @selector(legs), three, \"i@:\")")
        .says(&format!("changed the method legs of Dog, {RULED_OUT}"));
    hiding("object_", "setClass", "hidden(dog, [NSObject class], 0, 0)")
        .says(&format!("changed an object's class from Dog to NSObject, {RULED_OUT}"));
}

#[test]
fn a_backtrace_has_the_programs_frames_and_no_others() {
    let main = "@implementation Dog
        - (int)legs { return [self bite:self] + 1; }
        - (int)bite:(Dog *)other { return [other performSelector:@selector(chase:) withObject:self] != nil; }
        - (id)chase:(Dog *)other { return [other stumble:[Dog new]] ? self : other; }
        - (int)stumble:(Dog *)other { *(volatile int *)8 = 1; return other != self; }
        @end
        int main(void) { return 2 * [[Dog new] legs]; }";
    let outcome = run(&[("main.m", main)], &[]);
    let frames = outcome.stderr.lines().skip_while(|line| !line.contains("backtrace")).skip(1);
    let frames = Vec::from_iter(frames.filter_map(|line| Some(line.trim().split_once("  ")?.1)));
    let expected = [
        "-[Dog stumble:] at main.m:5",
        "-[Dog chase:] at main.m:4",
        "-[Dog bite:] at main.m:3",
        "-[Dog legs] at main.m:2",
        "main at main.m:7",
    ];
    assert_eq!(frames, expected, "{}", outcome.stderr);
}

#[test]
fn a_queue_and_an_observer_cost_only_their_own_facts() {
    let main = "#import <Foundation/Foundation.h>
        @interface Kennel : NSObject
        @property int dogs, cats;
        @end
        @implementation Kennel
        - (void)observeValueForKeyPath:(NSString *)path ofObject:(id)object change:(NSDictionary *)change context:(void *)context {
            self.cats += [object dogs];
        }
        @end
        int main(void) {
            Kennel *kennel = [Kennel new], *inspector = [Kennel new];
            [kennel addObserver:inspector forKeyPath:@\"dogs\" options:0 context:0];
            dispatch_group_t group = dispatch_group_create();
            dispatch_group_async(group, dispatch_get_global_queue(0, 0), ^{ kennel.dogs = 5; });
            dispatch_group_wait(group, DISPATCH_TIME_FOREVER);
            BOOL hides = [kennel class] == [Kennel class] && object_getClass(kennel) != [Kennel class];
            [kennel removeObserver:inspector forKeyPath:@\"dogs\"];
            kennel.dogs = 6;
            return inspector.cats + 10 * hides;
        }";
    run(&[("main.m", main)], &["--explain"])
        .exits(15)
        .says("there may be threads")
        .says("main.m:12: addObserver:forKeyPath:options:context:: the path dogs may be observed")
        .never_says("any ");
}
