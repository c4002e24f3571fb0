//! `NSRegularExpressionSearch`. A category in `patterns/` answers these messages.

use super::string::NSString;
use crate::define::method::senders;
use crate::define::*;

pub const REGULAR_EXPRESSION: usize = 1024;

senders! { NSString:
    "_rangeOfPattern:options:range:"
        [pub fn find_pattern] (&self, pattern: &NSString, options: usize, range: NSRange) (NSRange)
    "_stringByReplacingPattern:withTemplate:options:range:"
        [pub fn replacing_pattern]
        (&self, pattern: &NSString, template: &NSString, options: usize, range: NSRange) (Owned)
    "_replacePattern:withTemplate:options:range:"
        [pub fn replace_pattern]
        (&self, pattern: &NSString, template: &NSString, options: usize, range: NSRange) (usize)
}
