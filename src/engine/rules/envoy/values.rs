//! Reading and quoting values that may be a number or text.

use serde_json::Value;

use crate::engine::model::cursor::Cursor;
use crate::engine::model::grammars::parse_quantity;

/// A number, or a quantity such as `1.5Gi` or `100m`.
pub fn quantity(at: Cursor<'_>) -> Option<f64> {
    at.str()
        .map_or_else(|| at.value()?.as_f64(), parse_quantity)
}

/// A value as it would be typed, for a message.
pub fn shown(at: Cursor<'_>) -> &Value {
    at.value().unwrap_or(&Value::Null)
}
