//! A target's build settings, and the options for clang that they stand for.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::graph::{Node, text_of};
use crate::build::sources::{Language, is_hidden};

/// Settings may refer to settings, and files include files, this deep.
const DEEPEST: usize = 32;

/// A setting such as `KEY[sdk=macosx*]` counts if each of its conditions matches one of these.
const CONDITIONS: [&str; 3] = ["sdk=macosx", "arch=arm64", "config=Debug"];

/// Each value has had `$(inherited)` replaced, and may still refer to other settings.
pub struct Settings {
    values: HashMap<String, String>,
    source_root: PathBuf,
}

impl Settings {
    /// The Debug configuration: the project's, then the target's, each after its `.xcconfig` file.
    pub fn of(target: Node, project: Node, name: &str, source_root: &Path) -> Result<Self> {
        let mut settings = Self { values: HashMap::new(), source_root: source_root.to_owned() };
        // The root's own name may have spaces, so paths stay relative to it until they are split.
        for key in ["SRCROOT", "SOURCE_ROOT", "PROJECT_DIR"] {
            settings.set(key, ".");
        }
        settings.set("PROJECT_NAME", name);
        settings.set("CONFIGURATION", "Debug");
        settings.set("TARGET_NAME", &target.text("name"));
        settings.set("PRODUCT_NAME", "$(TARGET_NAME)");
        for list in [project, target].iter().filter_map(|it| it.link("buildConfigurationList")) {
            let all = list.list("buildConfigurations");
            let Some(chosen) = all.min_by_key(|it| it.text("name") != "Debug") else { continue };
            let file =
                chosen.link("baseConfigurationReference").and_then(|it| it.path(source_root));
            // Xcode too goes on without one that is missing, such as an unfetched submodule's.
            if let Some(file) = file.filter(|file| file.exists()) {
                settings.include(&file, 0)?;
            }
            let values = chosen.value("buildSettings").and_then(plist::Value::as_dictionary);
            for (key, value) in values.into_iter().flatten() {
                settings.set(key, &text_of(value));
            }
        }
        Ok(settings)
    }

    fn include(&mut self, file: &Path, depth: usize) -> Result<()> {
        ensure!(depth < DEEPEST, "{} includes itself", file.display());
        let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
        for line in String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').lines() {
            let line = line.split("//").next().unwrap_or_default().trim().trim_end_matches(';');
            if line.starts_with("#include") {
                let included = file.with_file_name(line.split('"').nth(1).unwrap_or_default());
                if included.is_file() {
                    self.include(&included, depth + 1)?;
                }
            } else if let Some((key, value)) = split_assignment(line) {
                self.set(key.trim(), value.trim());
            }
        }
        Ok(())
    }

    fn set(&mut self, key: &str, value: &str) {
        let mut parts = key.split(['[', ']', ',']).filter(|part| !part.is_empty());
        let name = parts.next().unwrap_or_default();
        if parts.all(|part| CONDITIONS.iter().any(|it| it.starts_with(part.trim_end_matches('*'))))
        {
            let before = self.values.remove(name).unwrap_or_default();
            let own = ["$(inherited)", "${inherited}", &format!("$({name})")];
            let value = own.iter().fold(value.to_owned(), |value, it| value.replace(it, &before));
            self.values.insert(name.to_owned(), value);
        }
    }

    pub fn get(&self, key: &str) -> Result<String> {
        self.expand(self.values.get(key).map_or("", String::as_str))
            .with_context(|| format!("cannot work out {key}"))
    }

    /// Replaces each `$(NAME)` and `${NAME}`, the innermost first. An unknown one is empty.
    fn expand(&self, text: &str) -> Result<String> {
        let mut text = text.to_owned();
        for _ in 0..DEEPEST * DEEPEST {
            let Some(start) = text.rfind("$(").max(text.rfind("${")) else { return Ok(text) };
            let end = start + text[start..].find([')', '}']).context("a $( is not closed")?;
            let name = text[start + 2..end].split(':').next().unwrap_or_default();
            let value = self.values.get(name).map_or("", String::as_str);
            text.replace_range(start..=end, value);
        }
        anyhow::bail!("it refers to itself")
    }

    /// Splits a list of options or paths as a shell would.
    pub fn split(&self, text: &str) -> Result<Vec<String>> {
        // To Xcode, a # starts no comment.
        let text = self.expand(text)?.replace(" #", " \\#");
        shlex::split(&text).with_context(|| format!("a quote is not closed in {text}"))
    }

    fn words(&self, key: &str) -> Result<Vec<String>> {
        self.split(&self.get(key)?)
    }

    /// The folders of a search path, in which `/**` stands for all below.
    fn folders(&self, key: &str) -> Result<Vec<PathBuf>> {
        let mut folders = Vec::new();
        for word in self.words(key)? {
            let depth = if word.ends_with("**") { usize::MAX } else { 0 };
            let walk = WalkDir::new(self.source_root.join(word.trim_end_matches('*')));
            let walk = walk.max_depth(depth).sort_by_file_name().into_iter();
            let visible = walk.filter_entry(|it| it.depth() == 0 || !is_hidden(it.file_name()));
            folders.extend(visible.flatten().map(|it| it.into_path()).filter(|it| it.is_dir()));
        }
        Ok(folders)
    }

    /// What every file of this language is compiled with.
    pub fn options(&self, language: Language) -> Result<Vec<OsString>> {
        let mut words = Vec::new();
        if self.get("CLANG_ENABLE_OBJC_ARC")? != "YES" {
            words.push("-fno-objc-arc".to_owned());
        }
        if self.get("ENABLE_STRICT_OBJC_MSGSEND")? == "NO" {
            words.push("-DOBJC_OLD_DISPATCH_PROTOTYPES=1".to_owned());
        }
        let (standard, flags) = match language.is_cxx() {
            true if self.values.contains_key("OTHER_CPLUSPLUSFLAGS") => {
                ("CLANG_CXX_LANGUAGE_STANDARD", "OTHER_CPLUSPLUSFLAGS")
            }
            true => ("CLANG_CXX_LANGUAGE_STANDARD", "OTHER_CFLAGS"),
            false => ("GCC_C_LANGUAGE_STANDARD", "OTHER_CFLAGS"),
        };
        let standards = self.words(standard)?.into_iter().filter(|it| it != "compiler-default");
        words.extend(standards.map(|it| format!("-std={}", it.replace("ansi", "c89"))));
        words
            .extend(self.words("GCC_PREPROCESSOR_DEFINITIONS")?.iter().map(|it| format!("-D{it}")));
        words.extend(self.words(flags)?);

        let mut options = self.rooted(words);
        for (option, key) in
            [("-iquote", "USER_HEADER_SEARCH_PATHS"), ("-I", "HEADER_SEARCH_PATHS")]
        {
            options
                .extend(self.folders(key)?.into_iter().flat_map(|it| [option.into(), it.into()]));
        }
        let prefix = self.get("GCC_PREFIX_HEADER")?;
        if !prefix.is_empty() && language != Language::Assembly {
            options.extend([
                "-include".into(),
                self.source_root.join(prefix.trim_matches('"')).into(),
            ]);
        }
        Ok(options)
    }

    /// Xcode runs clang in the project's folder, so the paths among its options start there.
    pub fn rooted(&self, words: Vec<String>) -> Vec<OsString> {
        let (mut words, mut options) = (words.into_iter(), Vec::new());
        while let Some(word) = words.next() {
            let names = ["-I", "-iquote", "-isystem", "-include"];
            let Some(name) = names.into_iter().find(|name| word.starts_with(name)) else {
                options.push(word.into());
                continue;
            };
            let attached = Some(word[name.len()..].to_owned()).filter(|it| !it.is_empty());
            let value = attached.or_else(|| words.next()).unwrap_or_default();
            let path = Some(self.source_root.join(&value)).filter(|path| path.exists());
            options.extend([name.into(), path.map_or(value.into(), OsString::from)]);
        }
        options
    }
}

/// At the first `=` that is not in a condition's brackets.
fn split_assignment(line: &str) -> Option<(&str, &str)> {
    let is_outside =
        |&at: &usize| line[..at].matches('[').count() == line[..at].matches(']').count();
    let at = line.match_indices('=').map(|(at, _)| at).find(is_outside)?;
    Some((&line[..at], &line[at + 1..]))
}
