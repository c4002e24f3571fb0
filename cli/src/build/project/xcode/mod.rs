//! Reads a target of an Xcode project, with the libraries of the project that it depends on.

mod graph;
mod settings;

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use self::graph::{Graph, Node, text_of};
use self::settings::Settings;
use super::{HeaderMap, Project, Unit};
use crate::build::sources::{Language, Source, is_hidden};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Program,
    Tests,
    Library,
    Other,
}

impl Kind {
    fn of(target: Node) -> Self {
        let product_type = target.text("productType");
        let mut words = product_type.trim_start_matches("com.apple.product-type.").split('.');
        match (words.next(), words.next()) {
            (Some("tool" | "application"), _) => Self::Program,
            (Some("bundle"), Some("unit-test")) => Self::Tests,
            (Some("library" | "framework"), _) => Self::Library,
            _ => Self::Other,
        }
    }
}

/// `options` are the command line's, and override the target's settings but not a file's flags.
pub fn read(
    path: &Path,
    target: Option<&str>,
    is_testing: bool,
    options: &[OsString],
) -> Result<Project> {
    let graph = Graph::read(path)?;
    let root = graph.root()?;
    let folder = path.parent().filter(|it| *it != "").unwrap_or(Path::new("."));
    let source_root = folder.join(root.text("projectDirPath"));
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let chosen = choose(root, target, if is_testing { Kind::Tests } else { Kind::Program })?;

    let mut project = Project { name: Some(chosen.text("name")), ..Project::default() };
    let mut compiled = HashSet::new();
    for target in with_dependencies(chosen, root) {
        let settings = Settings::of(target, root, &name, &source_root)?;
        let product = settings.get("PRODUCT_NAME")?;
        let headers = files_in(target, "PBXHeadersBuildPhase", &source_root).chain(files_in(
            target,
            "PBXCopyFilesBuildPhase",
            &source_root,
        ));
        for (header, _) in headers.filter(|(path, _)| HeaderMap::is_header(path)) {
            project.headers.add(&header, Some(&product))?;
        }
        let mut files: Vec<_> = files_in(target, "PBXSourcesBuildPhase", &source_root).collect();
        for group in target.list("fileSystemSynchronizedGroups") {
            let folder = group.path(&source_root).context("one of its folders has no path")?;
            project.headers.add_folder(&folder, Some(&product))?;
            files.extend(files_below(group, &folder, target)?);
        }
        for (path, flags) in files {
            let shown = path.display();
            ensure!(
                path.extension() != Some("swift".as_ref()),
                "{shown} is Swift, which cannot be built"
            );
            let Some(language) = Language::of(&path) else { continue };
            // A test target often lists its library's files again.
            if compiled.insert(path.canonicalize().with_context(|| format!("cannot read {shown}"))?)
            {
                let flags = settings.rooted(settings.split(&flags)?);
                let options = [&settings.options(language)?, options, &flags].concat();
                project.units.push(Unit::new(Source { path, language }, &options));
            }
        }
    }
    ensure!(!project.units.is_empty(), "target {} has no source files", chosen.text("name"));
    let files = graph.all().filter(|node| node.is("PBXFileReference"));
    for header in files.filter_map(|file| file.path(&source_root)) {
        if HeaderMap::is_header(&header) {
            project.headers.add(&header, None)?;
        }
    }
    Ok(project)
}

fn choose<'a>(root: Node<'a>, name: Option<&str>, kind: Kind) -> Result<Node<'a>> {
    let list =
        |targets: &[Node]| Vec::from_iter(targets.iter().map(|it| it.text("name"))).join(", ");
    let all: Vec<_> = root.list("targets").collect();
    if let Some(name) = name {
        let found = all.iter().copied().find(|target| target.text("name") == name);
        return found.with_context(|| format!("it has no target {name}, only {}", list(&all)));
    }
    let what = if kind == Kind::Tests { "unit tests" } else { "a program" };
    match &Vec::from_iter(all.iter().copied().filter(|&target| Kind::of(target) == kind))[..] {
        [] => bail!("no target is {what}: choose with --target from {}", list(&all)),
        [only] => Ok(*only),
        several => bail!("several targets are {what}: choose with --target from {}", list(several)),
    }
}

/// The target first, then each library that it links or depends on, and the tests' host.
fn with_dependencies<'a>(chosen: Node<'a>, root: Node<'a>) -> Vec<Node<'a>> {
    let mut targets = vec![chosen];
    let mut next = 0;
    while let Some(&target) = targets.get(next) {
        let depended_on: Vec<_> =
            target.list("dependencies").flat_map(|it| it.link("target")).collect();
        let linked: Vec<_> = build_files(target, "PBXFrameworksBuildPhase")
            .flat_map(|it| it.link("fileRef"))
            .collect();
        for other in root.list("targets") {
            let is_among = |nodes: &[Node], node: Node| nodes.iter().any(|it| it.id == node.id);
            let is_used = is_among(&depended_on, other)
                || other.link("productReference").is_some_and(|product| is_among(&linked, product));
            let kinds = (Kind::of(target), Kind::of(other));
            let is_linkable = matches!(kinds, (_, Kind::Library) | (Kind::Tests, Kind::Program));
            if is_used && is_linkable && !is_among(&targets, other) {
                targets.push(other);
            }
        }
        next += 1;
    }
    targets
}

fn build_files<'a>(target: Node<'a>, phase: &str) -> impl Iterator<Item = Node<'a>> {
    target.list("buildPhases").filter(move |it| it.is(phase)).flat_map(|it| it.list("files"))
}

/// The files in one kind of build phase, each with its own flags.
fn files_in(target: Node, phase: &str, root: &Path) -> impl Iterator<Item = (PathBuf, String)> {
    build_files(target, phase).filter_map(|file| {
        let flags = file.value("settings").and_then(|it| it.as_dictionary()?.get("COMPILER_FLAGS"));
        Some((file.link("fileRef")?.path(root)?, flags.map(text_of).unwrap_or_default()))
    })
}

/// The same for a folder that Xcode 16 keeps in step with the disk, and for which it lists only
/// the exceptions.
fn files_below(group: Node, folder: &Path, target: Node) -> Result<Vec<(PathBuf, String)>> {
    let is_ours = |set: &Node| set.link("target").is_some_and(|it| it.id == target.id);
    let exceptions = group.list("exceptions").find(is_ours);
    let left_out: Vec<_> =
        exceptions.iter().flat_map(|it| it.strings("membershipExceptions")).collect();
    let flags = exceptions
        .and_then(|it| it.value("additionalCompilerFlagsByRelativePath")?.as_dictionary());
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| !is_hidden(entry.file_name())) {
        let path = entry?.into_path();
        let name = path.strip_prefix(folder)?;
        if path.is_file() && !left_out.iter().any(|it| name.starts_with(it.trim_start_matches('/')))
        {
            let flags = flags.and_then(|flags| flags.get(name.to_str()?)).map(text_of);
            files.push((path, flags.unwrap_or_default()));
        }
    }
    Ok(files)
}
