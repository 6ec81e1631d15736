//! The languages that objects are written in, or carry inside their fields.

pub mod go_regexp;
pub mod go_template;
pub mod lua;
pub mod protobuf;
pub mod yaml;
