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
    /// The lines between each pair of our markers. Copying or merging can leave more than one.
    ours: Vec<String>,
}

impl Config {
    /// Gives `None` if a marker has lost its pair, so that there is no telling whose lines are whose.
    pub fn parse(text: &[u8]) -> Option<Self> {
        let mut config = Self { theirs: text.into(), ours: Vec::new() };
        loop {
            let text = &config.theirs;
            match (find_last(text, BEGIN), find_last(text, END)) {
                (None, None) => return Some(config),
                (Some(begin), Some(end))
                    if begin < end && find_last(&text[begin..end], END).is_none() =>
                {
                    config.cut_block(begin, end);
                }
                _ => return None,
            }
        }
    }

    fn cut_block(&mut self, begin: usize, end: usize) {
        let text = &self.theirs;
        // We put a line break on either side. An editor may since have changed them all to CRLF.
        let line_break: &[u8] = if text[begin + BEGIN.len()] == b'\r' { b"\r\n" } else { b"\n" };
        let (before, after) = (&text[..begin], &text[end + END.len()..]);
        let after = after.strip_prefix(line_break).unwrap_or(after);
        let trimmed = before.strip_suffix(line_break).unwrap_or(before);
        let before = if after.is_empty() || trimmed.ends_with(b"\n") { trimmed } else { before };
        self.ours.push(String::from_utf8_lossy(&text[begin..end]).into_owned());
        self.theirs = [before, after].concat();
    }

    pub fn has_ours(&self) -> bool {
        !self.ours.is_empty()
    }

    /// Whether our lines name this kernel, and the user's do not.
    pub fn only_ours_name(&self, kernel: &str) -> bool {
        self.ours.iter().any(|block| names(block, kernel)) && !self.theirs_name(kernel)
    }

    fn theirs_name(&self, kernel: &str) -> bool {
        names(&String::from_utf8_lossy(&self.theirs), kernel)
    }

    /// The user's text, then lines that boot `kernel`.
    pub fn booting(&self, kernel: &str) -> Vec<u8> {
        [&self.theirs, format!("\n{BEGIN}\n{}{END}\n", settings(kernel)).as_bytes()].concat()
    }
}

fn find_last(text: &[u8], marker: &str) -> Option<usize> {
    text.windows(marker.len()).rposition(|it| it == marker.as_bytes())
}

fn names(lines: &str, kernel: &str) -> bool {
    let mut named = lines.lines().filter_map(|line| line.trim().strip_prefix("kernel="));
    named.any(|name| name.trim().eq_ignore_ascii_case(kernel))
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
            assert_eq!((&config.theirs[..], config.only_ours_name("ours.img")), (text, true));
        }
    }

    #[test]
    fn later_edits_are_kept() {
        for (text, expected) in [("a=1\n", "a=1\nb=2\n"), ("a=1", "a=1\nb=2\n")] {
            let edited = String::from_utf8(flashed(text.as_bytes())).unwrap() + "b=2\n";
            assert_eq!(Config::parse(edited.as_bytes()).unwrap().theirs, expected.as_bytes());
            let config = Config::parse(edited.replace('\n', "\r\n").as_bytes()).unwrap();
            assert_eq!(config.theirs, expected.replace('\n', "\r\n").as_bytes());
            assert!(config.only_ours_name("ours.img"));
        }
    }

    #[test]
    fn half_a_block_is_not_guessed_at() {
        for markers in [&[BEGIN][..], &[END], &[BEGIN, BEGIN, END], &[BEGIN, END, END]] {
            assert_eq!(Config::parse((markers.join("\nmine=1\n") + "\n").as_bytes()), None);
        }
    }
}
