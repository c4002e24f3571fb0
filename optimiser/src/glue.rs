//! The functions that the passes write.

use std::fmt::Write;

use crate::ir::{DebugInfo, Module};

/// How every such function is named, so that a backtrace can leave it out.
pub const PREFIX: &str = "bare_objc_glue";

/// Functions that are only declared while LLVM first optimises, so that it can reason about what
/// they mean and not about how they do it. Lowering defines them.
pub mod stand_in {
    /// The number of an object's class, where that cannot change.
    pub const NUMBER: &str = "@bare_objc_glue.number";
    /// A zeroed block for an instance. It takes the size, the class, and the class's number if an
    /// instance can end without running any code, or else 0.
    pub const BIRTH: &str = "@bare_objc_glue.birth";
    /// What a weak slot holds, unless that is dying.
    pub const PEEK: &str = "@bare_objc_glue.peek";
    /// Sends a message that the receiver has no method for.
    pub const UNRECOGNISED: &str = "@bare_objc_glue.unrecognised";
    pub const RETAIN_BY_HAND: &str = "@bare_objc_glue.retain_by_hand";
    pub const RELEASE_BY_HAND: &str = "@bare_objc_glue.release_by_hand";
}

/// By unedited number, what a release does when it finds no spare count.
pub const DESTROYERS: &str = "@bare_objc_glue.destroyers";

pub const RETAIN: &str = "@llvm.objc.retain";
pub const RELEASE: &str = "@llvm.objc.release";

/// Suffixes for a conditional branch.
pub const LIKELY: &str = ", !prof !{!\"branch_weights\", i32 2000, i32 1}";
pub const UNLIKELY: &str = ", !prof !{!\"branch_weights\", i32 1, i32 2000}";

#[derive(Clone, Copy, PartialEq)]
pub enum Inlining {
    Always,
    AtWill,
    Never,
    /// Never, and it is seldom called.
    Cold,
}

pub struct Glue {
    text: String,
    count: usize,
    /// Those of the program's functions, so that an exception or a backtrace can pass.
    attributes: String,
    compile_unit: Option<String>,
    next_node: usize,
}

impl Glue {
    pub fn new(module: &Module) -> Self {
        let first = module.functions.first().map(|it| module.attributes_of(it)).unwrap_or_default();
        let is_copied =
            |it: &&str| it.starts_with("\"frame-pointer\"") || it.starts_with("\"probe-stack\"");
        let copied = first.into_iter().filter(is_copied);
        let debug_info = DebugInfo::of(module);
        Self {
            text: String::new(),
            count: 0,
            attributes: Vec::from_iter(copied.chain(["uwtable(sync)"])).join(" "),
            compile_unit: debug_info.compile_unit().map(Into::into),
            next_node: debug_info.unused_number(),
        }
    }

    /// A name that nothing else has.
    pub fn fresh_name(&mut self, stem: &str) -> String {
        self.count += 1;
        format!("@\"{PREFIX}.{}.{}\"", crate::ir::scan::escape(stem), self.count)
    }

    /// Defines a local function, and returns its name. The body's first block is `%entry`.
    pub fn define(
        &mut self,
        stem: &str,
        inlining: Inlining,
        returns: &str,
        parameters: &[impl AsRef<str>],
        body: &str,
    ) -> String {
        let name = self.fresh_name(stem);
        let parameters = Vec::from_iter(parameters.iter().map(AsRef::as_ref)).join(", ");
        self.define_as(&format!("internal {returns} {name}({parameters})"), inlining, body);
        name
    }

    /// `header` is all from the linkage to the parameters.
    pub fn define_as(&mut self, header: &str, inlining: Inlining, body: &str) {
        let hint = match inlining {
            Inlining::Always => "alwaysinline",
            Inlining::AtWill => "",
            Inlining::Never => "noinline",
            Inlining::Cold => "noinline cold",
        };
        // The program's code loses its lines if it is inlined into a function that has none.
        let node = (inlining != Inlining::Always).then(|| self.describe_function()).flatten();
        let own = node.map(|node| format!("!dbg !{node}")).unwrap_or_default();
        _ = writeln!(self.text, "define {header} {hint} {} {own} {{\nentry:", self.attributes);
        for line in body.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let is_call = line.starts_with("call ") || line.contains(" call ");
            _ = match node.filter(|_| is_call) {
                Some(node) => writeln!(self.text, "{line}, !dbg !{}", node + 1),
                None => writeln!(self.text, "{line}"),
            };
        }
        self.text += "}\n";
    }

    /// Adds a node for a function, and after it one for a place in that function.
    fn describe_function(&mut self) -> Option<usize> {
        let (unit, node) = (self.compile_unit.as_ref()?, self.next_node);
        self.next_node += 2;
        _ = writeln!(
            self.text,
            "!{node} = distinct !DISubprogram(name: \"{PREFIX}\", \
             type: !DISubroutineType(types: !{{}}), flags: DIFlagArtificial, \
             spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: {unit})\n\
             !{} = !DILocation(line: 0, scope: !{node})",
            node + 1
        );
        Some(node)
    }

    /// Adds a global's definition.
    pub fn add_line(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
    }

    pub fn add_to(self, module: &mut Module) {
        module.append(self.text);
    }
}

/// The lines that go to `%object` if `value` is an address, and else to `otherwise`.
pub fn if_object(value: &str, has_tagged_pointers: bool, otherwise: &str) -> String {
    let test = if has_tagged_pointers { "sgt" } else { "ne" };
    format!(
        "%is_object = icmp {test} ptr {value}, null
         br i1 %is_object, label %object, label {otherwise}\n"
    )
}
