//! The objects in a `project.pbxproj`, which refer to each other by identifier.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use plist::{Dictionary, Value};

/// Groups may nest this deep. Past it, one probably contains itself.
const DEEPEST_GROUP: usize = 200;

pub struct Graph {
    objects: Dictionary,
    root: String,
    /// The group that holds each file or group.
    parents: HashMap<String, String>,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    graph: &'a Graph,
    pub id: &'a str,
    fields: &'a Dictionary,
}

impl Graph {
    pub fn read(project: &Path) -> Result<Self> {
        let bytes = fs::read(project.join("project.pbxproj")).context("cannot read its pbxproj")?;
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let is_conflicted = bytes.split(|&it| it == b'\n').any(|line| line.starts_with(b"<<<<<<<"));
        ensure!(!is_conflicted, "project.pbxproj has an unresolved merge conflict");
        let file = match bytes.starts_with(b"<") {
            true => Value::from_reader_xml(bytes),
            false => Value::from_reader_ascii(bytes),
        };
        let file = file.context("project.pbxproj is damaged")?;
        let mut graph = Self::from_value(file).context("project.pbxproj describes no project")?;
        let children = graph.all().flat_map(|group| {
            group.list("children").map(move |child| (child.id.to_owned(), group.id.to_owned()))
        });
        graph.parents = children.collect();
        Ok(graph)
    }

    fn from_value(file: Value) -> Option<Self> {
        let mut file = file.into_dictionary()?;
        let objects = file.remove("objects")?.into_dictionary()?;
        let root = file.remove("rootObject")?.into_string()?;
        Some(Self { objects, root, parents: HashMap::new() })
    }

    pub fn root(&self) -> Result<Node<'_>> {
        self.node(&self.root).context("project.pbxproj lacks its root object")
    }

    pub fn all(&self) -> impl Iterator<Item = Node<'_>> {
        self.objects.keys().filter_map(|id| self.node(id))
    }

    fn node<'a>(&'a self, id: &'a str) -> Option<Node<'a>> {
        Some(Node { graph: self, id, fields: self.objects.get(id)?.as_dictionary()? })
    }
}

impl<'a> Node<'a> {
    pub fn is(self, kind: &str) -> bool {
        self.text("isa") == kind
    }

    pub fn value(self, key: &str) -> Option<&'a Value> {
        self.fields.get(key)
    }

    /// A field as text, which is empty if it is missing.
    pub fn text(self, key: &str) -> String {
        self.value(key).map(text_of).unwrap_or_default()
    }

    pub fn link(self, key: &str) -> Option<Self> {
        self.graph.node(self.value(key)?.as_string()?)
    }

    pub fn strings(self, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.value(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_string)
    }

    pub fn list(self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.strings(key).filter_map(|id| self.graph.node(id))
    }

    /// Where a file or group is, unless it is in an SDK or among the products of a build.
    pub fn path(self, source_root: &Path) -> Option<PathBuf> {
        let (mut node, mut parts) = (self, Vec::new());
        for _ in 0..DEEPEST_GROUP {
            parts.push(node.text("path"));
            let parent = self.graph.parents.get(node.id).and_then(|id| self.graph.node(id));
            match (&*node.text("sourceTree"), parent) {
                ("<group>", Some(parent)) => node = parent,
                ("<group>" | "<absolute>" | "SOURCE_ROOT", _) => {
                    let parts = parts.iter().rev().filter(|part| !part.is_empty());
                    return Some(parts.fold(source_root.to_owned(), |path, it| path.join(it)));
                }
                _ => break,
            }
        }
        None
    }
}

/// The elements of a list are joined with spaces, as Xcode joins those of a setting.
pub fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Integer(number) => number.to_string(),
        Value::Array(items) => items.iter().map(text_of).collect::<Vec<_>>().join(" "),
        _ => String::new(),
    }
}
