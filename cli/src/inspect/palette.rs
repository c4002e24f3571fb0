//! Colour on a terminal, and plain text anywhere else.

use std::fmt::Display;

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};

pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const PLAIN: Style = Style::new();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const BLUE: Style = AnsiColor::BrightBlue.on_default();
pub const MAGENTA: Style = AnsiColor::Magenta.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

#[derive(Clone, Copy, Default)]
pub struct Palette {
    has_colour: bool,
}

impl Palette {
    /// Obeys `NO_COLOR` and `CLICOLOR_FORCE`.
    pub fn of(stream: &impl RawStream) -> Self {
        Self { has_colour: AutoStream::choice(stream) != ColorChoice::Never }
    }

    pub fn paint(self, style: Style, text: impl Display) -> String {
        if self.has_colour { format!("{style}{text}{style:#}") } else { text.to_string() }
    }

    /// Picks out what `text` has between backticks, and drops those.
    pub fn highlight(self, text: &str) -> String {
        let parts = text.split('`').zip([PLAIN, CYAN].into_iter().cycle());
        parts.map(|(part, style)| self.paint(style, part)).collect()
    }
}
