//! Turns an `@encode` string back into a C declaration.

use bare_objc_abi::encoding::{Type, split_qualifiers};

/// As in `NSString *name` or `char tag[3]`.
pub fn declaration(encoding: &[u8], name: &str) -> String {
    let text = String::from_utf8_lossy;
    let record = |keyword: &str, tag: &[u8]| match tag {
        b"?" | b"" => format!("{keyword} {{…}} {name}"),
        _ => format!("{keyword} {} {name}", String::from_utf8_lossy(tag)),
    };
    let declared = match Type::of(encoding) {
        None | Some(Type::Unknown) => name.into(),
        Some(Type::Simple(simple)) => format!("{} {name}", simple.name).replace("* ", "*"),
        Some(Type::Object(b"")) => format!("id {name}"),
        Some(Type::Object(protocols @ [b'<', ..])) => format!("id{} {name}", text(protocols)),
        Some(Type::Object(class)) => format!("{} *{name}", text(class)),
        Some(Type::Block(_)) => format!("(^{name})()"),
        Some(Type::Pointer(pointee)) => match Type::of(pointee) {
            Some(Type::Unknown) => format!("(*{name})()"),
            Some(Type::Array(..)) => declaration(pointee, &format!("(*{name})")),
            _ => declaration(pointee, &format!("*{name}")),
        },
        Some(Type::Complex(half)) => format!("_Complex {}", declaration(half, name)),
        Some(Type::Array(count, element)) => declaration(element, &format!("{name}[{count}]")),
        Some(Type::Struct(tag, _)) => record("struct", tag),
        Some(Type::Union(tag, _)) => record("union", tag),
        Some(Type::BitField(width)) => format!("{name} : {width}"),
    };
    let is_atomic = split_qualifiers(encoding).0.contains(&b'A');
    if is_atomic { format!("_Atomic {declared}") } else { declared }
}

#[cfg(test)]
mod tests {
    #[test]
    fn encodings_read_as_declarations() {
        for (encoding, declared) in [
            ("[2[3^i]]", "int *x[2][3]"),
            ("^[4c]", "char (*x)[4]"),
            ("r*", "char *x"),
            ("^{Node=^{Node}i}", "struct Node *x"),
            ("(?=\"a\"i\"b\"f)", "union {…} x"),
            ("@\"<Coding>\"", "id<Coding> x"),
            ("Aq", "_Atomic long x"),
            ("", "x"),
        ] {
            assert_eq!(super::declaration(encoding.as_bytes(), "x"), declared);
        }
    }
}
