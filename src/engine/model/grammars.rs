//! The small grammars that Kubernetes uses everywhere: names, labels, prefixes, durations and
//! quantities.

use std::time::Duration;

use ipnet::IpNet;

fn is_word(text: &str, edge: fn(&u8) -> bool, inner: &[u8]) -> bool {
    let bytes = text.as_bytes();
    bytes.first().is_some_and(edge)
        && bytes.last().is_some_and(edge)
        && bytes.iter().all(|byte| edge(byte) || inner.contains(byte))
}

fn is_lowercase_word(text: &str) -> bool {
    is_word(
        text,
        |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit(),
        b"-",
    )
}

pub fn is_dns_label(text: &str) -> bool {
    text.len() <= 63 && is_lowercase_word(text)
}

pub fn is_dns_subdomain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(is_lowercase_word)
}

pub fn is_label_value(text: &str) -> bool {
    text.is_empty() || text.len() <= 63 && is_word(text, u8::is_ascii_alphanumeric, b"-_.")
}

/// A label key: a name with an optional `example.com/` prefix.
pub fn is_qualified_name(text: &str) -> bool {
    let (prefix, name) = text
        .split_once('/')
        .map_or((None, text), |(prefix, name)| (Some(prefix), name));
    prefix.is_none_or(is_dns_subdomain) && !name.is_empty() && is_label_value(name)
}

/// A prefix, with its host bits kept. `IpNet`'s own parser would let zero-padded numbers through.
pub fn parse_prefix(text: &str) -> Option<IpNet> {
    let (address, length) = text.split_once('/')?;
    if length != "0" && length.starts_with(['0', '+']) {
        return None;
    }
    IpNet::new(address.parse().ok()?, length.parse().ok()?).ok()
}

fn split_number(text: &str) -> (&str, &str) {
    text.split_at(
        text.find(|c: char| !c.is_ascii_digit() && c != '.')
            .unwrap_or(text.len()),
    )
}

/// Nanoseconds, by Go's `time.ParseDuration`.
pub fn parse_duration(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let mut total = 0_i64;
    loop {
        let (number, after) = split_number(rest);
        let (unit, after) = after.split_at(
            after
                .find(|c: char| c.is_ascii_digit() || c == '.')
                .unwrap_or(after.len()),
        );
        let unit: i64 = match unit {
            "ns" => 1,
            "us" | "µs" | "μs" => 1_000,
            "ms" => 1_000_000,
            "s" => 1_000_000_000,
            "m" => 60_000_000_000,
            "h" => 3_600_000_000_000,
            _ => return None,
        };
        number.parse::<f64>().ok()?;
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let whole: i64 = if whole.is_empty() {
            0
        } else {
            whole.parse().ok()?
        };
        let fraction = (format!("0.{fraction}").parse::<f64>().ok()? * unit as f64).round() as i64;
        total = total
            .checked_add(whole.checked_mul(unit)?)?
            .checked_add(fraction)?;
        rest = after;
        if rest.is_empty() {
            return Some(if text.starts_with('-') { -total } else { total });
        }
    }
}

/// A duration that is not negative.
pub fn parse_time_span(text: &str) -> Option<Duration> {
    u64::try_from(parse_duration(text)?)
        .ok()
        .map(Duration::from_nanos)
}

/// The value of a quantity such as `500m` or `1.5Gi`.
pub fn parse_quantity(text: &str) -> Option<f64> {
    let (number, suffix) = split_number(text.strip_prefix(['+', '-']).unwrap_or(text));
    // Kubernetes reads a sign or a unit alone as zero.
    let number = if matches!(number, "" | ".") && !text.is_empty() {
        "0"
    } else {
        number
    };
    let number = if text.starts_with('-') {
        format!("-{number}")
    } else {
        number.to_owned()
    };
    if let Some(power) = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]
        .iter()
        .zip(1..)
        .find(|(unit, _)| **unit == suffix)
    {
        return Some(number.parse::<f64>().ok()? * 1024_f64.powi(power.1));
    }
    let decimal = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"]
        .into_iter()
        .zip((-9..).step_by(3));
    let exponent: i32 = match decimal.into_iter().find(|(unit, _)| *unit == suffix) {
        Some((_, exponent)) => exponent,
        None => suffix.strip_prefix(['e', 'E'])?.parse().ok()?,
    };
    format!("{number}e{exponent}").parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_parse_as_in_go() {
        assert_eq!(parse_duration("1h30m"), Some(5_400_000_000_000));
        assert_eq!(parse_duration("-.5s"), Some(-500_000_000));
        for bad in ["", "5", "1d", "2sx", "s", "1.2.3s", "9999999999h"] {
            assert_eq!(parse_duration(bad), None, "{bad}");
        }
    }

    #[test]
    fn quantities_parse_with_every_kind_of_suffix() {
        let parsed = ["1.5Ki", "500m", "2e3", "1E", "-1", "1K", "Mi", ""].map(parse_quantity);
        assert_eq!(
            parsed,
            [
                Some(1536.0),
                Some(0.5),
                Some(2000.0),
                Some(1e18),
                Some(-1.0),
                None,
                Some(0.0),
                None
            ]
        );
    }

    #[test]
    fn label_keys_have_at_most_one_prefix() {
        assert!(is_qualified_name("example.com/A_b") && is_qualified_name("app"));
        assert!(
            ["a/b/c", "/a", "Example.com/a", "-a", ""]
                .iter()
                .all(|key| !is_qualified_name(key))
        );
    }
}
