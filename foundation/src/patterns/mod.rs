//! Finding things in text: regular expressions, and `NSScanner`.

mod engine;
mod expression;
mod result;
mod scanner;
mod string_search;
mod subject;
mod template;
