//! What a person sees and types: pixels, text on them, and the editing of a line.

pub mod canvas;
pub mod line;
pub mod screen;
