//! Binary property lists: `bplist00`, objects that refer to each other by number, a table of their
//! offsets, and a trailer. Each object starts with its kind in four bits, and a size in four more.

use alloc::vec;

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::source::corrupt;
use super::tree::{Mutability, Node, TOO_DEEP, date, may_nest, properties, property};
use crate::algorithms::scalar::Scalar;
use crate::algorithms::text::Text;
use crate::collections::array::elements;
use crate::define::*;
use crate::failure::{Attempt, Failure};
use crate::text::string::NSString;
use crate::values::data::bytes_of;
use crate::values::number::number;

const MAGIC: &[u8] = b"bplist00";
const TRAILER: usize = 32;

const FALSE: u8 = 0x08;
const TRUE: u8 = 0x09;
const INTEGER: u8 = 0x10;
const FLOAT: u8 = 0x22;
const DOUBLE: u8 = 0x23;
const DATE: u8 = 0x33;
const DATA: u8 = 0x40;
const ASCII: u8 = 0x50;
const UTF16: u8 = 0x60;
const ARRAY: u8 = 0xa0;
const DICTIONARY: u8 = 0xd0;
/// As a size: an integer follows, which is the size.
const LONG: u8 = 0x0f;

fn big_endian(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte))
}

#[cold]
fn fault(problem: &str, offset: usize) -> Failure {
    corrupt(format_args!("{problem} at byte {offset} of a binary property list"), offset)
}

pub fn read(bytes: &[u8], make: Mutability) -> Attempt<Owned> {
    let (body, trailer) =
        bytes.split_last_chunk::<TRAILER>().ok_or_else(|| fault("No trailer", bytes.len()))?;
    if !body.starts_with(&MAGIC[..7]) {
        return Err(fault("Unknown version", 6));
    }
    let [count, root, table] = [8, 16, 24].map(|at| big_endian(&trailer[at..at + 8]) as usize);
    let (offset_size @ 1..=8, reference_size @ 1..=8) = (trailer[6].into(), trailer[7].into())
    else {
        return Err(fault("Invalid trailer", body.len()));
    };
    let parts =
        body.split_at_checked(table).filter(|(_, offsets)| offsets.len() / offset_size >= count);
    let (objects, offsets) = parts.ok_or_else(|| fault("Invalid trailer", body.len()))?;
    let budget = 64 * bytes.len() + (1 << 20);
    Reader { objects, offsets, offset_size, reference_size, made: vec![None; count], budget, make }
        .object(root, 0)
}

struct Reader<'a> {
    objects: &'a [u8],
    offsets: &'a [u8],
    offset_size: usize,
    reference_size: usize,
    /// The immutable leaves so far, which are shared.
    made: Vec<Option<Owned>>,
    /// The bytes that may yet be made. Collections that share others can multiply without end.
    budget: usize,
    make: Mutability,
}

impl<'a> Reader<'a> {
    fn bytes(&self, start: usize, count: usize) -> Attempt<&'a [u8]> {
        let found = self.objects.get(start..).and_then(|rest| rest.get(..count));
        found.ok_or_else(|| fault("An object runs past the end", start))
    }

    /// The contents of an object whose size counts items of `width` bytes.
    fn sized(&mut self, offset: usize, width: usize) -> Attempt<&'a [u8]> {
        let (start, count) = match self.bytes(offset, 1)?[0] & LONG {
            LONG => {
                let size @ ..4 = self.bytes(offset + 1, 1)?[0] ^ INTEGER else {
                    return Err(fault("Invalid size", offset));
                };
                (offset + 2 + (1 << size), big_endian(self.bytes(offset + 2, 1 << size)?) as usize)
            }
            count => (offset + 1, count.into()),
        };
        let contents = self.bytes(start, count.saturating_mul(width))?;
        let left = self.budget.checked_sub(contents.len() + 32);
        self.budget = left.ok_or_else(|| fault("Objects are repeated too often", offset))?;
        Ok(contents)
    }

    fn object(&mut self, reference: usize, depth: usize) -> Attempt<Owned> {
        let known = self
            .made
            .get(reference)
            .ok_or_else(|| fault("A reference to no object", self.objects.len()))?;
        if let Some(known) = known {
            return Ok(known.clone());
        }
        let offset =
            big_endian(&self.offsets[reference * self.offset_size..][..self.offset_size]) as usize;
        let marker = self.bytes(offset, 1)?[0];
        let kind @ (ARRAY | DICTIONARY) = marker & !LONG else {
            let leaf = self.leaf(marker, offset)?;
            self.made[reference] = (!self.make.leaves).then(|| leaf.clone());
            return Ok(leaf);
        };
        if !may_nest(depth) {
            return Err(fault(TOO_DEEP, offset));
        }
        let (size, mut items) = (self.reference_size, Vec::new());
        for reference in
            self.sized(offset, if kind == ARRAY { size } else { 2 * size })?.chunks(size)
        {
            items.push(self.object(big_endian(reference) as usize, depth + 1)?);
        }
        if kind == ARRAY {
            return Ok(self.make.array(items)?);
        }
        let values = items.split_off(items.len() / 2);
        if !items.iter().all(|key| key.is_kind_of(NSString::class())) {
            return Err(fault("A key is not a string", offset));
        }
        Ok(self.make.dictionary(items.into_iter().zip(values).collect())?)
    }

    #[inline(never)]
    fn leaf(&mut self, marker: u8, offset: usize) -> Attempt<Owned> {
        let (make, word) = (self.make, |count| self.bytes(offset + 1, count).map(big_endian));
        Ok(match (marker, marker & !LONG) {
            (FALSE | TRUE, _) => number(marker == TRUE),
            (INTEGER..0x14, _) => number(word(1 << (marker & LONG))? as i64),
            // Only an unsigned 64-bit number takes 16 bytes.
            (0x14, _) => number(word(16)?),
            (FLOAT, _) => number(f32::from_bits(word(4)? as u32)),
            (DOUBLE, _) => number(f64::from_bits(word(8)?)),
            (DATE, _) => date(f64::from_bits(word(8)?)),
            (_, DATA) => make.data(self.sized(offset, 1)?.into()),
            (_, kind @ (ASCII | UTF16)) => {
                let width = if kind == ASCII { 1 } else { 2 };
                let units =
                    self.sized(offset, width)?.chunks(width).map(|unit| big_endian(unit) as u16);
                make.text(Text::Wide(&units.collect::<Vec<_>>()))
            }
            _ => return Err(fault("Unknown kind of object", offset)),
        }?)
    }
}

/// An object's bytes, and the objects that it refers to. Their size is known only at the end.
type Flat = (Vec<u8>, Vec<usize>);

#[derive(Default)]
struct Writer {
    objects: Vec<Flat>,
    leaves: HashMap<Vec<u8>, usize, FxBuildHasher>,
}

pub fn write(root: &Object) -> Attempt<Vec<u8>> {
    let mut writer = Writer::default();
    writer.add(root, 0)?;
    let (mut out, mut offsets) = (Vec::from(MAGIC), Vec::new());
    let reference_size = size_of_number(writer.objects.len() as u64);
    for (bytes, references) in &writer.objects {
        offsets.push(out.len());
        out.extend(bytes);
        references.iter().for_each(|&it| push_number(&mut out, it as u64, reference_size));
    }
    let table = out.len() as u64;
    offsets.iter().for_each(|&it| push_number(&mut out, it as u64, size_of_number(table)));
    out.extend([0, 0, 0, 0, 0, 0, size_of_number(table) as u8, reference_size as u8]);
    out.extend([offsets.len() as u64, 0, table].into_iter().flat_map(u64::to_be_bytes));
    Ok(out)
}

impl Writer {
    /// Gives the object's number.
    fn add(&mut self, object: &Object, depth: usize) -> Attempt<usize> {
        let next = self.objects.len();
        let (head, items) = match property(object, depth)? {
            Node::Array => elements(object).map(|all| (head(ARRAY, all.len()), all))?,
            Node::Dictionary => {
                let (keys, values): (Vec<_>, Vec<_>) = properties(object)?.into_iter().unzip();
                (head(DICTIONARY, keys.len()), [keys, values].concat())
            }
            leaf => {
                return Ok(*self.leaves.entry(encode(leaf)?).or_insert_with_key(|bytes| {
                    self.objects.push((bytes.clone(), Vec::new()));
                    next
                }));
            }
        };
        self.objects.push((head, Vec::new()));
        for item in items {
            let reference = self.add(&item, depth + 1)?;
            self.objects[next].1.push(reference);
        }
        Ok(next)
    }
}

fn size_of_number(number: u64) -> usize {
    (8 - number.leading_zeros() as usize / 8).next_power_of_two()
}

fn push_number(out: &mut Vec<u8>, number: u64, size: usize) {
    out.extend(&u128::from(number).to_be_bytes()[16 - size..]);
}

fn marked(marker: u8, number: u64, size: usize) -> Vec<u8> {
    let mut out = vec![marker];
    push_number(&mut out, number, size);
    out
}

fn integer(number: u64, size: usize) -> Vec<u8> {
    marked(INTEGER | size.ilog2() as u8, number, size)
}

fn head(kind: u8, count: usize) -> Vec<u8> {
    match u8::try_from(count) {
        Ok(count @ ..LONG) => vec![kind | count],
        _ => [vec![kind | LONG], integer(count as u64, size_of_number(count as u64))].concat(),
    }
}

#[inline(never)]
fn encode(leaf: Node) -> Result<Vec<u8>> {
    Ok(match leaf {
        Node::Number(Scalar::Bool(value)) => vec![if value { TRUE } else { FALSE }],
        Node::Number(Scalar::Signed(value, _)) => {
            integer(value as u64, size_of_number(value as u64))
        }
        Node::Number(Scalar::Unsigned(value)) => integer(value, 16),
        Node::Number(Scalar::Float(value)) => marked(FLOAT, value.to_bits().into(), 4),
        Node::Number(Scalar::Double(value)) => marked(DOUBLE, value.to_bits(), 8),
        Node::Date(seconds) => marked(DATE, seconds.to_bits(), 8),
        Node::Data(data) => {
            bytes_of(Some(data)).map(|bytes| [head(DATA, bytes.len()), bytes].concat())?
        }
        Node::String(chars) => match (chars.text(), chars.text().to_ascii()) {
            (text, Some(ascii)) => [&head(ASCII, text.len()), &*ascii].concat(),
            (text, None) => {
                [head(UTF16, text.len()), text.units().flat_map(u16::to_be_bytes).collect()]
                    .concat()
            }
        },
        _ => unreachable!("`property` lets no other leaf through"),
    })
}
