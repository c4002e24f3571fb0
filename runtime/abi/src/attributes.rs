//! A declared property's string of attributes.

use alloc::vec::Vec;

/// The name and value of each attribute in a property's string, such as `T@"Box",&,N,V_box`.
pub fn parse(attributes: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> + Clone {
    attributes.split(|&byte| byte == b',').filter_map(|attribute| match attribute {
        // A name longer than one letter is quoted.
        [b'"', quoted @ ..] => {
            let end = quoted.iter().position(|&byte| byte == b'"')?;
            Some((&quoted[..end], &quoted[end + 1..]))
        }
        _ => attribute.split_at_checked(1),
    })
}

/// The string that [`parse`] reads these from.
pub fn join<'a>(attributes: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> Vec<u8> {
    let mut joined = Vec::new();
    for (name, value) in attributes {
        let comma: &[u8] = if joined.is_empty() { b"" } else { b"," };
        let quote: &[u8] = if name.len() > 1 { b"\"" } else { b"" };
        for piece in [comma, quote, name, quote, value] {
            joined.extend_from_slice(piece);
        }
    }
    joined
}
