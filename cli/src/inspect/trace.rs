//! Lays out the events of `--trace` and `--check`.
//!
//! The runtime words each one, in `runtime/src/inspect`, and sends it through defmt as
//! `objc LABEL THREAD RETURN_ADDRESSES TEXT`, with tabs between. This adds what only the host
//! knows: the program's files and lines, the entry point's name, drawings and colour.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use anstyle::Style;

use super::leaks::Findings;
use super::palette::{BLUE, CYAN, FAINT, GREEN, MAGENTA, STRONG, YELLOW};
use super::symbols::{Frame, Symbols};
use super::{Palette, backtrace, isa};

/// The labels that start something. Any other is a step of what came before it.
const TOPICS: [(&str, Style); 18] = [
    ("alloc", GREEN),
    ("send", BLUE),
    ("retain", YELLOW),
    ("release", YELLOW),
    ("autorelease", YELLOW),
    ("dealloc", MAGENTA),
    ("category", CYAN),
    ("realise", CYAN),
    ("load", CYAN),
    ("cache", BLUE),
    ("weak store", MAGENTA),
    ("weak load", MAGENTA),
    ("weak end", MAGENTA),
    ("pool", YELLOW),
    ("block", GREEN),
    ("observe", CYAN),
    ("queue", BLUE),
    ("run loop", BLUE),
];

pub struct Event<'a> {
    label: &'a str,
    thread: &'a str,
    /// An address in each call in progress, innermost first.
    calls: Vec<u64>,
    text: &'a str,
}

impl<'a> Event<'a> {
    /// `None` for any other line of the program's log.
    pub fn parse(line: &'a str) -> Option<Self> {
        let mut fields = line.strip_prefix("objc\t")?.splitn(4, '\t');
        let (label, thread) = (fields.next()?, fields.next()?);
        let addresses = fields.next()?.trim_matches(['[', ']']).split(", ");
        let calls = addresses.filter_map(|it| it.parse::<u64>().ok()?.checked_sub(4)).collect();
        Some(Self { label, thread, calls, text: fields.next()? })
    }
}

#[derive(Default)]
pub struct Narrator {
    palette: Palette,
    /// The program's innermost frame at each address seen, if the code there is the program's.
    frames: HashMap<u64, Option<Frame>>,
    sources: HashMap<PathBuf, Vec<String>>,
    /// In the order of their first events.
    threads: Vec<String>,
    /// The thread and the place that the last heading named.
    heading: Option<(usize, Option<Frame>)>,
    /// For each thread, the entry point that has been announced and has yet to size an instance.
    entries: HashMap<usize, String>,
    findings: Findings,
    /// What `--check` knows about a fault, which reads best after the fault's own backtrace.
    pub postscript: String,
}

impl Narrator {
    pub fn new(palette: Palette) -> Self {
        Self { palette, ..Self::default() }
    }

    pub fn tell(&mut self, event: &Event, symbols: &Symbols) -> String {
        let palette = self.palette;
        let text = palette.highlight(event.text);
        match event.label {
            "history" => {
                let calls = self.programs_calls(event, symbols);
                let calls = backtrace::describe(symbols, &calls, palette);
                self.postscript += &format!("bare-objc: {text}:\n{calls}");
                String::new()
            }
            "leak" => {
                let place = self.place(event, symbols);
                self.findings.add_leak(event.text, place);
                String::new()
            }
            "cycle" => {
                self.findings.cycles.push(text);
                String::new()
            }
            "checked" => self.findings.describe(palette),
            // A library's own are not what anyone has come to see.
            "category" | "load" if self.place(event, symbols).is_none() => String::new(),
            _ => self.trace(event, symbols),
        }
    }

    fn trace(&mut self, event: &Event, symbols: &Symbols) -> String {
        let palette = self.palette;
        let known = self.threads.iter().position(|thread| thread == event.thread);
        let thread = known.unwrap_or_else(|| {
            self.threads.push(event.thread.into());
            self.threads.len() - 1
        });
        let inset = |line: String| format!("      {line}\n");
        let body = match event.label {
            // An allocation need not pass `call_alloc`, so sizing one names the entry point again.
            "entry" | "creating" => {
                let entry = self.entry_point(event, symbols);
                let announced = self.entries.remove(&thread);
                if event.label == "entry" {
                    self.entries.insert(thread, entry.clone());
                } else if announced.as_ref() == Some(&entry) {
                    return String::new();
                }
                self.row("alloc", &entry)
            }
            "words" => inset(palette.paint(FAINT, event.text.replace(['[', ']', ','], ""))),
            "bits" => {
                let (word, class) = event.text.split_once(' ').unwrap_or_default();
                let lines = isa::diagram(word.parse().unwrap_or_default(), Some(class), palette);
                lines.into_iter().map(inset).collect()
            }
            label => self.row(label, event.text),
        };
        let place = self.place(event, symbols);
        self.heading(thread, place) + &body
    }

    fn row(&self, label: &str, text: &str) -> String {
        let label = match TOPICS.iter().find(|(topic, _)| *topic == label) {
            Some((_, style)) => self.palette.paint(style.bold(), format_args!("{label:13}")),
            None => self.palette.paint(FAINT, format_args!("  {label:11}")),
        };
        format!("  {label} {}\n", self.palette.highlight(text))
    }

    /// The program's line, if it is not the one that the last event came from.
    fn heading(&mut self, thread: usize, place: Option<Frame>) -> String {
        let heading = Some((thread, place.clone()));
        let gap = match std::mem::replace(&mut self.heading, heading) {
            last if last == self.heading => return String::new(),
            Some(_) => "\n",
            None => "",
        };
        let (at, code) = match place {
            Some(Frame { file: Some(file), line: Some(line), function, .. }) => {
                let at = format!("{}:{line}", file.file_name().unwrap_or_default().display());
                (at, self.source_line(file, line).unwrap_or(function))
            }
            Some(frame) => (frame.function, String::new()),
            None => ("the runtime".into(), "(no line of the program's is on the stack)".into()),
        };
        let thread = if thread > 0 { format!("[thread {}] ", thread + 1) } else { String::new() };
        let at = self.palette.paint(STRONG, at);
        format!("{gap}{}\n", format!("{thread}{at}  {code}").trim_end())
    }

    fn source_line(&mut self, file: PathBuf, line: u32) -> Option<String> {
        let lines = self.sources.entry(file).or_insert_with_key(|file| {
            let bytes = fs::read(file).unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes);
            let tidy = |line: &str| line.trim().replace(char::is_control, " ");
            // clang takes a CR alone for the end of a line too.
            let text = text.replace("\r\n", "\n");
            text.trim_start_matches('\u{feff}').split(['\n', '\r']).map(tidy).collect()
        });
        lines.get(line as usize - 1).cloned()
    }

    fn programs_frame(&mut self, address: u64, symbols: &Symbols) -> Option<&Frame> {
        let find = || symbols.programs_frame(address);
        self.frames.entry(address).or_insert_with(find).as_ref()
    }

    fn programs_calls(&mut self, event: &Event, symbols: &Symbols) -> Vec<u64> {
        let calls = event.calls.iter().copied();
        calls.filter(|&address| self.programs_frame(address, symbols).is_some()).collect()
    }

    /// The program's innermost frame.
    fn place(&mut self, event: &Event, symbols: &Symbols) -> Option<Frame> {
        // clang's helpers for a block's captures have no line of their own.
        let is_helper = |frame: &Frame| frame.line.is_none() && frame.function.starts_with("__");
        let mut frames =
            event.calls.iter().filter_map(|&it| self.programs_frame(it, symbols).cloned());
        frames.find(|frame| !is_helper(frame))
    }

    /// The innermost exported function between the program and the event.
    fn entry_point(&mut self, event: &Event, symbols: &Symbols) -> String {
        let calls = event.calls.iter();
        let inside = calls.take_while(|&&address| self.programs_frame(address, symbols).is_none());
        let class = event.text;
        let is_exported = |name: &Cow<str>| !name.contains("::") && !name.starts_with("bare_objc_");
        let exported = inside.filter_map(|&it| symbols.function(it)).find(is_exported);
        let exported = exported.map(|name| format!("{name}(`{class}`)"));
        let is_rusts =
            |frame: Frame| frame.file.is_some_and(|it| it.extension() == Some("rs".as_ref()));
        let from =
            if self.place(event, symbols).is_some_and(is_rusts) { "Rust" } else { "Foundation" };
        exported.unwrap_or_else(|| format!("`{class}`, from {from}"))
    }
}
