//! The first stage, on IR that has not been optimised: sends become direct calls.

mod accessors;
mod answers;
mod birth;
mod conventions;
mod death;
mod dispatch;
mod polling;
mod record;
mod sites;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use self::answers::{Message, Run};
use self::birth::{Allocated, Making};
pub use self::conventions::BODY_SUFFIX;
use self::conventions::Target;
pub use self::death::jump_by_number;
use self::dispatch::Site;
pub use self::dispatch::{Guard, read_number};
pub use self::polling::FENCE;
use crate::classes::{ClassId, Classes};
use crate::glue::{Glue, RELEASE, RETAIN, stand_in};
use crate::ir::{Instruction, Module};
use crate::program::Program;
use crate::survey::Survey;

/// For some places in a function's body, the instructions that replace the one there.
type Edits = HashMap<usize, Vec<Instruction>>;

/// What the passes of this stage share. Its maps keep them from writing one function twice.
struct Binder<'a> {
    classes: &'a Classes,
    survey: &'a Survey,
    glue: Glue,
    /// The functions that can be called directly, by name.
    targets: HashMap<String, Rc<Target>>,
    /// A variable that holds each selector.
    selector_references: BTreeMap<String, String>,
    /// The selectors whose methods some stub takes for granted, each with its variable.
    relied_on: BTreeMap<String, String>,
    runs: HashMap<Message, Rc<[Run]>>,
    stubs: HashMap<Site, Option<String>>,
    /// By their text.
    models: HashMap<String, Rc<Target>>,
    call_stubs: HashMap<String, String>,
    allocators: HashMap<(Allocated, Making), Option<String>>,
    finishers: HashMap<ClassId, String>,
    sends: usize,
    bound_sends: usize,
}

pub struct Outcome {
    pub module: Module,
    pub sends: usize,
    pub bound_sends: usize,
}

pub fn bind(mut program: Program, classes: &Classes, survey: &Survey) -> Outcome {
    if !survey.is_solo {
        let edits = polling::edits(&program);
        program.edit(edits);
    }
    let edits = program.bodies().map(|body| accessors::edits(body, survey)).collect();
    program.edit(edits);

    let mut binder = Binder::new(&program, classes, survey);
    let owners: HashMap<&str, _> =
        classes.definitions.iter().map(|it| (&*it.function, it.class)).collect();
    let conventions = binder.choose_conventions(&program, &owners);
    let mut all_edits = Vec::new();
    for (body, own) in program.bodies().zip(conventions) {
        let owner = owners.get(&*body.function.name).copied().flatten();
        let mut edits = sites::edits(&mut binder, body, owner);
        edits.extend(own);
        all_edits.push(edits);
    }
    if !classes.numbered.is_empty() {
        binder.define_death_tables();
        binder.rely_on("initialize");
    }
    let Binder { mut glue, targets, relied_on, sends, bound_sends, .. } = binder;

    let mut module = program.into_edited(all_edits);
    for function in &mut module.functions {
        if let Some(target) = targets.get(&function.name).filter(|target| target.is_split()) {
            target.split(function, &mut glue);
        }
    }
    if !classes.numbered.is_empty() {
        record::lengthen_classes(&mut module, classes, survey);
    }
    record::add_survey(&mut module, classes, survey, &relied_on);
    declare(&mut module);
    glue.add_to(&mut module);
    Outcome { module, sends, bound_sends }
}

impl<'a> Binder<'a> {
    fn new(program: &Program, classes: &'a Classes, survey: &'a Survey) -> Self {
        // Sorted, so that of several variables for one selector, the same is chosen each time.
        let references = BTreeMap::from_iter(&program.selectors).into_iter();
        Self {
            classes,
            survey,
            glue: Glue::new(&program.module),
            targets: HashMap::new(),
            selector_references: references.map(|(name, it)| (it.clone(), name.clone())).collect(),
            relied_on: BTreeMap::new(),
            runs: HashMap::new(),
            stubs: HashMap::new(),
            models: HashMap::new(),
            call_stubs: HashMap::new(),
            allocators: HashMap::new(),
            finishers: HashMap::new(),
            sends: 0,
            bound_sends: 0,
        }
    }

    /// Finds a target for each method, and for each function that is called by name.
    fn choose_conventions(
        &mut self,
        program: &Program,
        methods: &HashMap<&str, Option<ClassId>>,
    ) -> Vec<Edits> {
        let calls = program.module.functions.iter().flat_map(|function| function.calls());
        let called: HashSet<&str> = calls.map(|(_, call)| &*call.callee).collect();
        let mut choose = |body: crate::program::Body| {
            let name = &body.function.name;
            (methods.contains_key(&**name) || called.contains(&**name)).then_some(())?;
            let (target, edits) = Target::of(body, &program.module.attributes_of(body.function))?;
            self.targets.insert(name.clone(), Rc::new(target));
            Some(edits)
        };
        program.bodies().map(|body| choose(body).unwrap_or_default()).collect()
    }

    fn rely_on(&mut self, selector: &str) {
        let reference = self.selector_reference(selector);
        self.relied_on.insert(selector.into(), reference);
    }

    /// The line that loads a selector into `result`.
    fn load_selector(&mut self, result: &str, selector: &str) -> String {
        let reference = self.selector_reference(selector);
        format!("{result} = load ptr, ptr {reference}, !invariant.load !{{}}\n")
    }

    fn selector_reference(&mut self, selector: &str) -> String {
        let reference = self.selector_references.entry(selector.into()).or_insert_with(|| {
            let [name, reference] = ["name", "selector"].map(|stem| self.glue.fresh_name(stem));
            self.glue.add_line(&format!(
                "{name} = {}\n{reference} = internal externally_initialized global ptr {name}, \
                 section \"objc_selrefs\", align 8",
                record::c_string(selector)
            ));
            reference
        });
        reference.clone()
    }
}

/// Declares all that this stage's code may call.
fn declare(module: &mut Module) {
    use stand_in::*;
    for declaration in [
        "ptr @objc_msgSend(ptr, ptr, ...)",
        "ptr @objc_msgSendSuper2(ptr, ptr, ...)",
        "ptr @objc_alloc(ptr)",
        "ptr @objc_alloc_init(ptr)",
        "void @objc_release(ptr)",
        "void @_objc_rootDealloc(ptr)",
        "ptr @llvm.objc.autoreleaseReturnValue(ptr)",
        "ptr @llvm.objc.retainAutoreleasedReturnValue(ptr)",
        "ptr @llvm.objc.unsafeClaimAutoreleasedReturnValue(ptr)",
        "void @llvm.objc.clang.arc.noop.use(...)",
        "void @llvm.assume(i1)",
        "void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)",
        &format!("ptr {RETAIN}(ptr)"),
        &format!("void {RELEASE}(ptr)"),
        // Not `willreturn`, or LLVM could move it past the release that frees the object.
        &format!("i16 {NUMBER}(ptr nocapture) nounwind memory(none)"),
        &format!(
            "ptr {PEEK}(ptr nocapture) nounwind willreturn memory(read, inaccessiblemem: none)"
        ),
        &format!(
            "noalias nonnull align 16 ptr {BIRTH}(i64, ptr, i16) nounwind willreturn \
             memory(inaccessiblemem: readwrite) allockind(\"alloc,zeroed\") allocsize(0) \
             \"alloc-family\"=\"objc\""
        ),
        &format!("void {UNRECOGNISED}(ptr, ptr) cold noreturn"),
        &format!("ptr {RETAIN_BY_HAND}(ptr)"),
        &format!("void {RELEASE_BY_HAND}(ptr)"),
    ] {
        module.declare(declaration);
    }
}

/// Tells LLVM that a retain changes nothing that the program reads, which holds if no class
/// overrides it. It works on text, so as to reach the stubs too.
pub fn hide_retains(text: &str) -> String {
    const UNSEEN: &str = "nounwind willreturn memory(argmem: read, inaccessiblemem: readwrite)";
    let call = format!("call ptr {RETAIN}(");
    let hide = |line: &str| {
        let start = line.find(&call).filter(|_| !line.starts_with(['@', '!']))? + call.len() - 1;
        let (object, rest) = crate::ir::scan::bracketed(&line[start..])?;
        let metadata = rest.find(',').map_or("", |at| &rest[at..]);
        Some(format!("{}({object}) {UNSEEN}{metadata}", &line[..start]))
    };
    text.lines().map(|line| hide(line).unwrap_or_else(|| line.into()) + "\n").collect()
}
