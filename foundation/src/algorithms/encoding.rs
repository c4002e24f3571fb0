//! Text as bytes, in each `NSStringEncoding`.

use alloc::vec::Vec;

use super::text::{Buffer, Text};

const BYTE_ORDER_MARK: u32 = 0xfeff;

/// What the bytes from 128 on stand for.
const WINDOWS_1252: &str = "\
    €\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ\
    \u{a0}¡¢£¤¥¦§¨©ª«¬\u{ad}®¯°±²³´µ¶·¸¹º»¼½¾¿\
    ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖ×ØÙÚÛÜÝÞß\
    àáâãäåæçèéêëìíîïðñòóôõö÷øùúûüýþÿ";
const MAC_ROMAN: &str = "\
    ÄÅÇÉÑÖÜáàâäãåçéèêëíìîïñóòôöõúùûü\
    †°¢£§•¶ß®©™´¨≠ÆØ∞±≤≥¥µ∂∑∏π∫ªºΩæø\
    ¿¡¬√ƒ≈∆«»…\u{a0}ÀÃÕŒœ–—“”‘’÷◊ÿŸ⁄€‹›ﬁﬂ\
    ‡·‚„‰ÂÊÁËÈÍÎÏÌÓÔ\u{f8ff}ÒÚÛÙıˆ˜¯˘˙˚¸˝˛ˇ";

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    /// Written little-endian after a mark. Read as the mark says, and else big-endian.
    Marked,
    Big,
    Little,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Ascii,
    Latin1,
    /// One byte for each character, with this upper half.
    Page(&'static str),
    Utf8,
    Utf16(Order),
    Utf32(Order),
}

use Encoding::*;

impl Encoding {
    pub const UTF8: usize = 4;

    pub fn numbered(number: usize) -> Option<Self> {
        Some(match number {
            1 => Ascii,
            Self::UTF8 => Utf8,
            5 => Latin1,
            12 => Page(WINDOWS_1252),
            30 => Page(MAC_ROMAN),
            10 => Utf16(Order::Marked),
            0x9000_0100 => Utf16(Order::Big),
            0x9400_0100 => Utf16(Order::Little),
            0x8c00_0100 => Utf32(Order::Marked),
            0x9800_0100 => Utf32(Order::Big),
            0x9c00_0100 => Utf32(Order::Little),
            _ => return None,
        })
    }

    /// The size of its code units. ASCII text is its own bytes if that is 1.
    pub fn width(self) -> usize {
        match self {
            Utf16(_) => 2,
            Utf32(_) => 4,
            _ => 1,
        }
    }

    /// The most bytes that one UTF-16 unit can become.
    pub fn most_bytes(self) -> usize {
        if matches!(self, Utf8) { 3 } else { self.width() }
    }

    /// `None` if the bytes are not text in this encoding. A leading byte-order mark is dropped.
    pub fn decode(self, bytes: &[u8]) -> Option<Buffer> {
        Some(match self {
            Utf8 => {
                let text = str::from_utf8(bytes).ok()?;
                text.strip_prefix('\u{feff}').unwrap_or(text).into()
            }
            // As on a Mac, reading "ASCII" lets the high bytes through.
            Ascii | Latin1 => Buffer::Wide(bytes.iter().map(|&byte| byte.into()).collect()),
            Page(upper) => {
                let units: Vec<_> = (0..0x80).chain(upper.encode_utf16()).collect();
                Buffer::Wide(bytes.iter().map(|&byte| units[usize::from(byte)]).collect())
            }
            Utf16(order) => Buffer::Wide(numbers::<2>(bytes, order)?.map(|it| it as u16).collect()),
            Utf32(order) => {
                let mut units = Vec::with_capacity(bytes.len() / 4);
                for point in numbers::<4>(bytes, order)? {
                    units.extend_from_slice(char::from_u32(point)?.encode_utf16(&mut [0; 2]));
                }
                Buffer::Wide(units)
            }
        })
    }

    /// Appends the mark with which data in this encoding starts, if it has one.
    pub fn push_mark(self, out: &mut Vec<u8>) {
        if matches!(self, Utf16(Order::Marked) | Utf32(Order::Marked)) {
            self.push(out, BYTE_ORDER_MARK);
        }
    }

    /// Appends one code point, or says that the encoding lacks it.
    #[inline(always)]
    pub fn push(self, out: &mut Vec<u8>, point: u32) -> bool {
        let mut push_number = |number: u32, order: Order| match order {
            Order::Big => out.extend_from_slice(&number.to_be_bytes()[4 - self.width()..]),
            _ => out.extend_from_slice(&number.to_le_bytes()[..self.width()]),
        };
        match (self, char::from_u32(point)) {
            (Ascii | Page(_) | Utf8, _) if point < 0x80 => out.push(point as u8),
            (Latin1, _) if point < 0x100 => out.push(point as u8),
            (Page(upper), Some(it)) if let Some(at) = upper.chars().position(|own| own == it) => {
                out.push(0x80 + at as u8)
            }
            (Utf8, Some(it)) => it.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| out.push(byte)),
            (Utf16(order), Some(it)) => {
                it.encode_utf16(&mut [0; 2])
                    .iter()
                    .for_each(|&unit| push_number(unit.into(), order));
            }
            (Utf16(order), None) | (Utf32(order), Some(_)) => push_number(point, order),
            _ => return false,
        }
        true
    }

    /// Appends what stands for a code point that the encoding lacks: its base letter, or `?`.
    pub fn push_substitute(self, out: &mut Vec<u8>, point: u32) {
        let mut base = None;
        if let Some(character) = char::from_u32(point) {
            unicode_normalization::char::decompose_canonical(character, |it| {
                _ = base.get_or_insert(it)
            });
        }
        if !base.is_some_and(|base| self.push(out, base.into())) {
            self.push(out, '?'.into());
        }
    }

    /// With no mark, and room for a terminator. `None` if the encoding lacks a character.
    #[inline]
    pub fn encode(self, text: Text) -> Option<Vec<u8>> {
        if let (Utf8, Text::Wide(units)) = (self, text) {
            return utf8(units);
        }
        let mut out = Vec::with_capacity((text.len() + 4) * self.width());
        match text {
            Text::Ascii(bytes) if self.width() == 1 => out.extend_from_slice(bytes),
            _ => text.points().all(|(_, point)| self.push(&mut out, point)).then_some(())?,
        }
        Some(out)
    }
}

fn utf8(mut units: &[u16]) -> Option<Vec<u8>> {
    let most = units.iter().map(|&unit| if unit < 0x80 { 1 } else { 3 }).sum::<usize>();
    let (mut out, mut end) = (alloc::vec![0; most + 4], 0);
    while let Some(&unit) = units.split_off_first() {
        if unit < 0x80 {
            out[end] = unit as u8;
            end += 1;
        } else {
            let pair = || char::decode_utf16([unit, *units.split_off_first()?]).next()?.ok();
            end += char::from_u32(unit.into()).or_else(pair)?.encode_utf8(&mut out[end..]).len();
        }
    }
    out.truncate(end);
    Some(out)
}

fn numbers<const WIDTH: usize>(bytes: &[u8], order: Order) -> Option<impl Iterator<Item = u32>> {
    let read = |chunk: &[u8; WIDTH], is_big: bool| {
        let add = |sum: u32, &byte: &u8| sum << 8 | u32::from(byte);
        if is_big { chunk.iter().fold(0, add) } else { chunk.iter().rfold(0, add) }
    };
    let (chunks, []) = bytes.as_chunks::<WIDTH>() else { return None };
    let starts_with_mark = |is_big: &bool| {
        order == Order::Marked
            && chunks.first().is_some_and(|it| read(it, *is_big) == BYTE_ORDER_MARK)
    };
    let marked = [false, true].into_iter().find(starts_with_mark);
    let is_big = marked.unwrap_or(order != Order::Little);
    Some(chunks[marked.is_some().into()..].iter().map(move |chunk| read(chunk, is_big)))
}
