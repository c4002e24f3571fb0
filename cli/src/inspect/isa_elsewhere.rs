//! The isa words that articles print, which come from Apple's runtime on a Mac or a newer iPhone.

use bare_objc_abi::isa::{Field, HAS_ASSOC, HAS_CXX_DTOR, Isa, NONPOINTER};

use super::Palette;
use super::palette::FAINT;

const fn field(name: &'static str, shift: u32, width: u32) -> Field {
    Field { name, shift, width }
}

const X86_SHIFTCLS: Field = field("shiftcls", 3, 44);
const X86_MAGIC: Field = field("magic", 47, 6);
const X86_MAGIC_VALUE: u64 = 0x3b;
const SHIFTCLS_AND_SIG: Field = field("shiftcls_and_sig", 3, 52);
const HAS_SIDETABLE_RC: Field = field("has_sidetable_rc", 55, 1);
const EXTRA_RC: Field = field("extra_rc", 56, 8);

const X86_64: &[Field] = &[
    NONPOINTER,
    HAS_ASSOC,
    HAS_CXX_DTOR,
    X86_SHIFTCLS,
    X86_MAGIC,
    field("weakly_referenced", 53, 1),
    field("deallocating", 54, 1),
    HAS_SIDETABLE_RC,
    EXTRA_RC,
];

/// arm64e, and arm64 on a Mac or in its simulator, from objc4-818 on.
const APPLE_SILICON: &[Field] = &[
    NONPOINTER,
    HAS_ASSOC,
    field("weakly_referenced", 2, 1),
    SHIFTCLS_AND_SIG,
    HAS_SIDETABLE_RC,
    EXTRA_RC,
];

/// Where a Mac puts images, its shared cache, and the heap.
fn is_a_macs_address(address: u64) -> bool {
    matches!(address >> 32, 1..=0xf | 0x6000 | 0x7f00..=0x7fff)
}

/// The class's address. A signature takes the bits above 47 on a Mac, and above 36 on an iPhone.
fn unsigned(word: u64) -> Option<u64> {
    let address = |bits: u32| word & ((1 << bits) - 8);
    let on_iphone = Some(address(36)).filter(|address| matches!(address >> 32, 1..=2));
    Some(address(47)).filter(|&address| is_a_macs_address(address)).or(on_iphone)
}

/// A verdict and a table, if the word fits one of these layouts.
pub fn explain(word: u64, palette: Palette) -> Option<String> {
    let isa = Isa(word);
    let count = isa.get(EXTRA_RC);
    let (layout, fields, address, counted) = if !isa.has(NONPOINTER) {
        let is_raw =
            word > isa.class_address() && word.is_multiple_of(8) && is_a_macs_address(word);
        return is_raw.then(|| {
            "a raw isa from a Mac: bit 0 is clear, so it is the class's address\n".into()
        });
    } else if isa.get(X86_MAGIC) == X86_MAGIC_VALUE {
        let counted =
            format!("retain count {} up to objc4-781, and {count} from objc4-818", count + 1);
        ("x86_64", X86_64, word & X86_SHIFTCLS.mask(), counted)
    } else {
        // With no magic to go by, a word must at least have a count and a likely address.
        let address = unsigned(word).filter(|_| count > 0)?;
        ("Apple silicon", APPLE_SILICON, address, format!("retain count {count}"))
    };
    let mut text = format!("a packed isa, in the layout of Apple's runtime on {layout}\n\n");
    let bits = |it: &Field| format!("{:0width$b}", isa.get(*it), width = it.width as usize);
    text += &fields.iter().rev().map(bits).collect::<Vec<_>>().join(" ");
    text += &format!("\n\n{}\n", palette.paint(FAINT, "bits   field              value"));
    for &field in fields {
        let value = isa.get(field);
        let (value, meaning) = match field {
            X86_SHIFTCLS | SHIFTCLS_AND_SIG => {
                (format!("{value:#x}"), format!("the class is at {address:#x}"))
            }
            X86_MAGIC => (format!("{value:#x}"), String::new()),
            EXTRA_RC if isa.has(HAS_SIDETABLE_RC) => {
                (value.to_string(), format!("{counted}, plus the side table's"))
            }
            EXTRA_RC => (value.to_string(), counted.clone()),
            _ => (value.to_string(), String::new()),
        };
        text += format!("{:6} {:18} {value:16} {meaning}", span(field), field.name).trim_end();
        text += "\n";
    }
    Some(text)
}

/// As in `3-35`.
pub fn span(field: Field) -> String {
    match field.width {
        1 => field.shift.to_string(),
        width => format!("{}-{}", field.shift, field.shift + width - 1),
    }
}
