//! Turns an `@encode` string back into a C declaration.

/// As in `NSString *name` or `char tag[3]`.
pub fn declaration(encoding: &str, name: &str) -> String {
    let encoding = encoding.trim_start_matches(['r', 'n', 'N', 'o', 'O', 'R', 'V']);
    let (kind, rest) = encoding.split_at_checked(1).unwrap_or(("?", ""));
    let named = |type_name: &str| format!("{type_name} {name}");
    let digits = rest.find(|it: char| !it.is_ascii_digit()).unwrap_or(rest.len());
    let (number, element) = rest.split_at(digits);
    match kind {
        "^" if rest == "?" => format!("(*{name})()"),
        "^" if rest.starts_with('[') => declaration(rest, &format!("(*{name})")),
        "^" => declaration(rest, &format!("*{name}")),
        "*" => format!("char *{name}"),
        "[" => {
            declaration(element.strip_suffix(']').unwrap_or(element), &format!("{name}[{number}]"))
        }
        "b" => format!("{name} : {number}"),
        "A" => format!("_Atomic {}", declaration(rest, name)),
        "j" => format!("_Complex {}", declaration(rest, name)),
        "{" | "(" => {
            let keyword = if kind == "{" { "struct" } else { "union" };
            let tag = rest.split(['=', '}', ')']).next().filter(|&tag| tag != "?");
            named(&format!("{keyword} {}", tag.unwrap_or("{…}")))
        }
        "@" => match rest.trim_matches('"') {
            "" => named("id"),
            block if block.starts_with('?') => format!("(^{name})()"),
            protocols if protocols.starts_with('<') => named(&format!("id{protocols}")),
            class => format!("{class} *{name}"),
        },
        _ => scalar(kind).map_or(name.into(), named),
    }
}

fn scalar(code: &str) -> Option<&'static str> {
    Some(match code {
        "c" => "char",
        "C" => "unsigned char",
        "s" => "short",
        "S" => "unsigned short",
        "i" | "l" => "int",
        "I" | "L" => "unsigned",
        "q" => "long",
        "Q" => "unsigned long",
        "t" => "__int128",
        "T" => "unsigned __int128",
        "f" => "float",
        "d" => "double",
        "D" => "long double",
        "B" => "BOOL",
        "v" => "void",
        "#" => "Class",
        ":" => "SEL",
        _ => return None,
    })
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
            assert_eq!(super::declaration(encoding, "x"), declared);
        }
    }
}
