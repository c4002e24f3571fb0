//! Draws an isa word.

use anstyle::Style;

use super::palette::{BLUE, CYAN, FAINT, GREEN, MAGENTA, STRONG, YELLOW};
use super::{Palette, isa_elsewhere};
use bare_objc_abi::isa::*;

/// The word's bits from 63 down, and each field's name under its own. It is 72 columns wide.
pub fn diagram(word: u64, class: Option<&str>, palette: Palette) -> Vec<String> {
    let isa = Isa(word);
    let paint = |field: Field, text: &str| palette.paint(style(isa, field), text);
    let bits = |&field: &Field| {
        paint(field, &format!("{:0width$b}", isa.get(field), width = field.width as usize))
    };
    let brace = |field: Field, label: &str| {
        let width = field.width as usize - 2;
        let label = if label.chars().count() + 2 <= width { label } else { field.name };
        paint(field, &format!("╰{:─^width$}╯", format!(" {label} ")))
    };
    let stems = |fields: &[Field]| -> String {
        fields.iter().map(|&field| format!(" {}", paint(field, "│"))).collect()
    };
    // A name that ends in a corner under its bit, with the corner in column `width`.
    let hung = |field: Field, width: usize| {
        let name = format!("{} ╯", field.name);
        " ".repeat(width - name.chars().count()) + &paint(field, &name)
    };
    let shiftcls = class.map_or(SHIFTCLS.name.into(), |class| format!("shiftcls: {class}"));
    vec![
        FIELDS.iter().rev().map(bits).collect::<Vec<_>>().join(" "),
        format!(
            "{}{} {}  {}{}",
            brace(EXTRA_RC, EXTRA_RC.name),
            stems(&[HAS_SIDETABLE_RC, DEALLOCATING, WEAKLY_REFERENCED]),
            paint(MAGIC, MAGIC.name),
            brace(SHIFTCLS, &shiftcls),
            stems(&[HAS_CXX_DTOR, HAS_ASSOC, NONPOINTER]),
        ),
        format!(
            "{}{} {}{}{}",
            hung(HAS_SIDETABLE_RC, 21),
            stems(&[DEALLOCATING]),
            paint(WEAKLY_REFERENCED, "╰ weakly_referenced"),
            hung(HAS_CXX_DTOR, 25),
            stems(&[HAS_ASSOC, NONPOINTER]),
        ),
        hung(DEALLOCATING, 23) + &hung(HAS_ASSOC, 47) + &stems(&[NONPOINTER]),
        hung(NONPOINTER, 72),
    ]
}

/// The diagram, and what each field says about the object.
pub fn explain(word: u64, class: Option<&str>, palette: Palette) -> String {
    let isa = Isa(word);
    let title = palette.paint(STRONG, format_args!("{word:#018x}"));
    if let Some(text) = isa_elsewhere::explain(word, palette).filter(|_| !isa.has_magic()) {
        return format!("{title}  {text}");
    }
    if !isa.has(NONPOINTER) {
        let verdict = match class {
            _ if word == 0 => "zero: a block whose isa has not been written".into(),
            _ if word != isa.class_address() => {
                "not an isa: bit 0 is clear, and a class is 8-aligned and below 2^36".into()
            }
            _ => format!(
                "a raw isa: bit 0 is clear, so the whole word is the address of {}",
                class.unwrap_or("the class")
            ),
        };
        return format!("{title}  {verdict}\n");
    }
    let verdict = match isa.has_magic() {
        true => "a packed isa, in the layout of objc4-781 for arm64, which is ours".into(),
        false => format!("not an isa: its magic is {:#x}, not {MAGIC_VALUE:#x}", isa.get(MAGIC)),
    };
    let mut text = format!("{title}  {verdict}\n\n");
    text.extend(diagram(word, class, palette).iter().map(|line| format!("{line}\n")));
    text += &format!("\n{}\n", palette.paint(FAINT, "bits   field              value"));
    for field in FIELDS {
        let bits = isa_elsewhere::span(field);
        let value = match field {
            SHIFTCLS | MAGIC => format!("{:#x}", isa.get(field)),
            _ => isa.get(field).to_string(),
        };
        let name = palette.paint(style(isa, field), format_args!("{:18}", field.name));
        let meaning = if isa.has_magic() { meaning(isa, field, class) } else { String::new() };
        text += format!("{bits:6} {name} {value:12} {meaning}").trim_end();
        text += "\n";
    }
    text
}

fn meaning(isa: Isa, field: Field, class: Option<&str>) -> String {
    let either = |set: &str, clear: &str| if isa.has(field) { set } else { clear }.into();
    let count = isa.get(EXTRA_RC) + 1;
    match field {
        NONPOINTER => "more than a class pointer".into(),
        HAS_ASSOC => either("has, or had, associated objects", "never had an associated object"),
        HAS_CXX_DTOR => either("has ARC or C++ ivars to destroy", "has no ivars to destroy"),
        SHIFTCLS => format!("{} is at {:#x}", class.unwrap_or("the class"), isa.class_address()),
        MAGIC => "an object, not uninitialised memory".into(),
        WEAKLY_REFERENCED => either("has, or had, a weak reference", "never had a weak reference"),
        DEALLOCATING => either("the last release has happened", "alive"),
        HAS_SIDETABLE_RC => either("part of the count has spilled", "the whole count is here"),
        _ if isa.has(HAS_SIDETABLE_RC) => format!("retain count {count}, plus the side table's"),
        _ if isa.has(DEALLOCATING) => "retains since the last release".into(),
        _ => format!("retain count {count}"),
    }
}

fn style(isa: Isa, field: Field) -> Style {
    match field {
        SHIFTCLS => CYAN,
        MAGIC => MAGENTA,
        EXTRA_RC => YELLOW,
        NONPOINTER => BLUE,
        _ if isa.has(field) => GREEN.bold(),
        _ => FAINT,
    }
}

/// Reads a word in hexadecimal, as debuggers print it, or in binary after `0b`.
pub fn parse_word(text: &str) -> Result<u64, String> {
    let digits = text.to_lowercase().replace(['_', ' ', '`'], "");
    // `0b` also starts some hexadecimal words, but those are no longer than 16 digits.
    let binary = digits.strip_prefix("0b").filter(|_| digits.len() > 16);
    let word = match binary {
        Some(bits) => u64::from_str_radix(bits, 2),
        None => u64::from_str_radix(digits.strip_prefix("0x").unwrap_or(&digits), 16),
    };
    word.map_err(|_| "expected a 64-bit word in hexadecimal, such as 0x000001afc0043665".into())
}
