//! Our lines in `config.txt`. They go last, where they override whatever comes before.

const BEGIN: &str = "# bare-objc begins. To boot as before, delete from here to its end.";
const END: &str = "# bare-objc ends.";

/// The settings that boot `kernel` on every board.
pub fn settings(kernel: &str) -> String {
    // An empty `dtoverlay` makes the next `dtparam` apply to the board, not to an earlier overlay.
    // On a Pi 5, the kernel takes `uart0` as a sign that the firmware has left RP1 running.
    format!(
        "\
[all]
kernel={kernel}
arm_64bit=1
auto_initramfs=0
enable_uart=1
uart_2ndstage=1
init_uart_clock=48000000
[pi5]
os_check=0
enable_rp1_uart=1
pciex4_reset=0
dtoverlay=
dtparam=uart0=on
[all]
"
    )
}

/// A `config.txt`, split into what is the user's and what is ours. Theirs may be in any encoding.
#[derive(Debug, PartialEq, Eq)]
pub struct Config {
    pub theirs: Vec<u8>,
    /// The lines between our markers, if those are there.
    ours: Option<String>,
}

impl Config {
    /// Gives `None` if only one marker is left, so that there is no telling whose lines are whose.
    pub fn parse(text: &[u8]) -> Option<Self> {
        let find = |marker: &str| text.windows(marker.len()).position(|it| it == marker.as_bytes());
        let (begin, end) = match (find(BEGIN), find(END)) {
            (None, None) => return Some(Self { theirs: text.into(), ours: None }),
            (Some(begin), Some(end)) if begin < end => (begin, end),
            _ => return None,
        };
        // We put a line break on either side. An editor may since have changed them all to CRLF.
        let line_break: &[u8] = if text[begin + BEGIN.len()] == b'\r' { b"\r\n" } else { b"\n" };
        let (before, after) = (&text[..begin], &text[end + END.len()..]);
        let after = after.strip_prefix(line_break).unwrap_or(after);
        let trimmed = before.strip_suffix(line_break).unwrap_or(before);
        let before = if after.is_empty() || trimmed.ends_with(b"\n") { trimmed } else { before };
        let ours = String::from_utf8_lossy(&text[begin..end]).into_owned();
        Some(Self { theirs: [before, after].concat(), ours: Some(ours) })
    }

    pub fn has_ours(&self) -> bool {
        self.ours.is_some()
    }

    /// The kernel that our lines name.
    pub fn kernel(&self) -> Option<&str> {
        self.ours.as_ref()?.lines().find_map(|line| line.strip_prefix("kernel=")).map(str::trim)
    }

    /// The user's text, then lines that boot `kernel`.
    pub fn booting(&self, kernel: &str) -> Vec<u8> {
        [&self.theirs, format!("\n{BEGIN}\n{}{END}\n", settings(kernel)).as_bytes()].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flashed(text: &[u8]) -> Vec<u8> {
        Config::parse(text).unwrap().booting("ours.img")
    }

    #[test]
    fn the_users_bytes_come_back_exactly() {
        for text in [&b""[..], b"a=1", b"a=1\n", b"a=1\r", b"\xef\xbb\xbfa=1\r\n\r\n", b"# \xe9\n"]
        {
            let config = Config::parse(&flashed(&flashed(text))).unwrap();
            assert_eq!((&config.theirs[..], config.kernel()), (text, Some("ours.img")));
        }
    }

    #[test]
    fn later_edits_are_kept() {
        for (text, expected) in [("a=1\n", "a=1\nb=2\n"), ("a=1", "a=1\nb=2\n")] {
            let edited = String::from_utf8(flashed(text.as_bytes())).unwrap() + "b=2\n";
            assert_eq!(Config::parse(edited.as_bytes()).unwrap().theirs, expected.as_bytes());
            let config = Config::parse(edited.replace('\n', "\r\n").as_bytes()).unwrap();
            assert_eq!(config.theirs, expected.replace('\n', "\r\n").as_bytes());
            assert_eq!(config.kernel(), Some("ours.img"));
        }
    }

    #[test]
    fn half_a_block_is_not_guessed_at() {
        assert_eq!(Config::parse(format!("{BEGIN}\nmine=1\n").as_bytes()), None);
    }
}
