//! Short runs of bytes, a word at a time. Most text is shorter than a call of the C library is long.
#![allow(unsafe_code)]

use alloc::vec::Vec;
use core::cmp::Ordering;
use core::hash::Hasher;

use foldhash::SharedSeed;
use foldhash::fast::FoldHasher;

/// 2^64 over the golden ratio.
const ODD: u64 = 0x9e37_79b9_7f4a_7c15;

/// Up to eight bytes as a little-endian number. Two reads that may overlap cover them.
#[inline(always)]
pub fn word(bytes: &[u8]) -> u64 {
    let count = bytes.len();
    match (bytes.first_chunk(), bytes.last_chunk()) {
        (Some(&first), Some(&last)) => {
            let [first, last] = [first, last].map(|half| u64::from(u32::from_le_bytes(half)));
            first | last << (8 * (count - 4))
        }
        _ if count == 0 => 0,
        _ => [0, count / 2, count - 1]
            .iter()
            .fold(0, |sum, &at| sum | u64::from(bytes[at]) << (8 * at)),
    }
}

#[inline(always)]
pub fn equal(left: &[u8], right: &[u8]) -> bool {
    if left.len() != right.len() {
        return false;
    }
    let (Some(left_end), Some(right_end)) = (left.last_chunk::<8>(), right.last_chunk::<8>())
    else {
        return word(left) == word(right);
    };
    if left_end != right_end {
        return false;
    }
    let mut start = 0;
    while start + 8 < left.len() {
        // SAFETY: eight bytes from `start` on lie inside both, which are of one length.
        let [one, other] = [left, right]
            .map(|it| unsafe { it.as_ptr().add(start).cast::<u64>().read_unaligned() });
        if one != other {
            return false;
        }
        start += 8;
    }
    true
}

#[inline]
pub fn compare(mut left: &[u8], mut right: &[u8]) -> Ordering {
    while let (Some((one, left_rest)), Some((other, right_rest))) =
        (left.split_first_chunk::<8>(), right.split_first_chunk::<8>())
        && one == other
    {
        (left, right) = (left_rest, right_rest);
    }
    prefix(left).cmp(&prefix(right)).then(left.len().cmp(&right.len()))
}

/// A number that orders as the first eight bytes do.
#[inline(always)]
pub fn prefix(bytes: &[u8]) -> u64 {
    bytes.first_chunk().map_or_else(|| word(bytes).swap_bytes(), |&first| u64::from_be_bytes(first))
}

#[inline(always)]
pub fn is_ascii(bytes: &[u8]) -> bool {
    let all = match bytes.last_chunk() {
        Some(&last) => {
            let words = bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
            words.fold(u64::from_le_bytes(last), |all, word| all | word)
        }
        None => word(bytes),
    };
    all & 0x8080_8080_8080_8080 == 0
}

/// # Safety
/// There is room for the bytes at `target`, which they do not overlap.
#[inline(always)]
pub unsafe fn copy(bytes: &[u8], target: *mut u8) {
    let (source, count) = (bytes.as_ptr(), bytes.len());
    // SAFETY: each arm's size is at most `count`, so both ends lie inside the source and the target.
    unsafe {
        let both_ends = |size: usize| {
            target.copy_from_nonoverlapping(source, size);
            target.add(count - size).copy_from_nonoverlapping(source.add(count - size), size);
        };
        if count < 8 {
            match count {
                4.. => both_ends(4),
                2.. => both_ends(2),
                1 => target.write(source.read()),
                0 => {}
            }
        } else if count <= 16 {
            both_ends(8);
        } else if count <= 32 {
            both_ends(16);
        } else {
            target.copy_from_nonoverlapping(source, count);
        }
    }
}

/// Appends, if there is room already.
#[inline(always)]
pub fn try_append(vector: &mut Vec<u8>, bytes: &[u8]) -> bool {
    let length = vector.len();
    let fits = bytes.len() <= vector.capacity() - length;
    if fits {
        // SAFETY: the spare capacity has room, no borrowed bytes lie in it, and it is then filled.
        unsafe {
            copy(bytes, vector.as_mut_ptr().add(length));
            vector.set_len(length + bytes.len());
        }
    }
    fits
}

/// Makes every bit of the result depend on every bit of the word.
#[inline(always)]
pub fn mix(word: u64) -> u64 {
    let round = |word: u64| (word ^ word >> 32).wrapping_mul(ODD);
    round(round(word)) >> 32
}

/// The hash of fewer than eight bytes, from their [`word`]. It is never zero.
#[inline(always)]
pub fn hash_word(word: u64) -> u32 {
    mix(word) as u32 | 1 << 31
}

/// It is never zero, which can thus stand for a hash that is not yet known.
pub fn hash(bytes: &[u8]) -> u32 {
    if bytes.len() < 8 {
        return hash_word(word(bytes));
    }
    let mut hasher = FoldHasher::with_seed(ODD, SharedSeed::global_fixed());
    hasher.write(bytes);
    hasher.finish() as u32 | 1 << 31
}
