//! String formats, with the meaning that the API server gives them.

use base64::Engine;

use super::pattern::Pattern;
use crate::engine::model::grammars;

type Check = fn(&str) -> bool;

/// Any other format is not checked. That is also what the API server does, but for `isbn`,
/// `creditcard`, `ssn` and `rgbcolor`.
pub const FORMATS: [(&str, Check); 20] = [
    ("bsonobjectid", |text| text.len() == 24 && is_hex(text)),
    ("byte", |text| {
        !text.is_empty() && decode_bytes(text).is_some()
    }),
    ("cidr", is_cidr),
    ("date", |text| parse_date(text).is_some()),
    ("date-time", is_date_time),
    ("datetime", is_date_time),
    ("duration", |text| parse_duration(text).is_some()),
    ("email", |text| {
        text.rsplit_once('@')
            .is_some_and(|(user, host)| !user.is_empty() && !host.is_empty())
    }),
    ("hexcolor", |text| {
        matches(r"^#?([0-9a-fA-F]{3}){1,2}$", text)
    }),
    ("hostname", is_hostname),
    ("ipv4", |text| is_address(text) && text.contains('.')),
    ("ipv6", |text| is_address(text) && text.contains(':')),
    ("k8s-long-name", grammars::is_dns_subdomain),
    ("k8s-short-name", grammars::is_dns_label),
    ("mac", is_mac),
    ("uri", is_request_uri),
    ("uuid", |text| uuid_version(text).is_some()),
    ("uuid3", |text| uuid_version(text) == Some('3')),
    ("uuid4", |text| uuid_version(text) == Some('4')),
    ("uuid5", |text| uuid_version(text) == Some('5')),
];

pub fn is_known_to_server(format: Option<&str>) -> bool {
    let unchecked = [
        "creditcard",
        "isbn",
        "isbn10",
        "isbn13",
        "password",
        "rgbcolor",
        "ssn",
    ];
    FORMATS
        .iter()
        .map(|(name, _)| *name)
        .chain(unchecked)
        .any(|name| Some(name) == format)
}

/// Whether we take some texts that the API server refuses.
pub fn is_approximate(format: &str) -> bool {
    let exact = [
        "bsonobjectid",
        "byte",
        "cidr",
        "date",
        "hexcolor",
        "ipv4",
        "ipv6",
        "mac",
        "password",
        "uuid",
    ];
    is_known_to_server(Some(format)) && !exact.contains(&format)
}

fn matches(pattern: &str, text: &str) -> bool {
    Pattern::shared(pattern)
        .regex()
        .is_none_or(|regex| regex.is_match(text))
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub fn decode_bytes(text: &str) -> Option<Vec<u8>> {
    use base64::engine::{GeneralPurpose, general_purpose::PAD};
    const LENIENT: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        PAD.with_decode_allow_trailing_bits(true),
    );
    LENIENT.decode(text).ok()
}

pub fn parse_date(text: &str) -> Option<chrono::NaiveDate> {
    let padded = text.len() == 10
        && text
            .bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b'-');
    chrono::NaiveDate::parse_from_str(text, "%Y-%m-%d")
        .ok()
        .filter(|_| padded)
}

fn is_date_time(text: &str) -> bool {
    let mut parts = text.split(['t', 'T']);
    let time = r"^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?([zZ]|[+-]\d\d:\d\d)$";
    parts.next().and_then(parse_date).is_some()
        && parts.next().is_some_and(|text| matches(time, text))
}

/// Go's durations, or any text with a number and a spelled-out unit in it, such as `3 days`.
pub fn parse_duration(text: &str) -> Option<i64> {
    grammars::parse_duration(text).or_else(|| {
        let pattern = Pattern::shared(r"(\d+)\s*([A-Za-zµ]+)");
        let terms = pattern.regex()?.captures_iter(text).filter_map(|term| {
            let (_, [count, unit]) = term.extract();
            Some(
                count
                    .parse::<i64>()
                    .ok()?
                    .wrapping_mul(nanoseconds_in(&unit.to_lowercase())?),
            )
        });
        terms.reduce(i64::wrapping_add)
    })
}

fn nanoseconds_in(unit: &str) -> Option<i64> {
    const SECOND: i64 = 1_000_000_000;
    let units: [(&[&str], &str, i64); 8] = [
        (&["ns"], "nano", 1),
        (&["us", "µs"], "micro", 1_000),
        (&["ms"], "milli", 1_000_000),
        (&["s"], "sec", SECOND),
        (&["m"], "min", 60 * SECOND),
        (&["h", "hr"], "hour", 3_600 * SECOND),
        (&["d"], "day", 86_400 * SECOND),
        (&["w", "wk"], "week", 604_800 * SECOND),
    ];
    units
        .into_iter()
        .find(|(short, stem, _)| short.contains(&unit) || unit.starts_with(stem))
        .map(|(.., size)| size)
}

fn is_hostname(text: &str) -> bool {
    let is_word = |c: char| c.is_ascii_alphanumeric() || "$+<=>^`|~".contains(c) || !c.is_ascii();
    let is_label = |label: &str| {
        label.len() <= 63
            && label.starts_with(is_word)
            && label.chars().all(|c| is_word(c) || c == '-')
    };
    let is_top_level =
        |label: &str| label.chars().count() >= 2 && label.chars().all(char::is_alphabetic);
    let ends_well = text
        .rsplit_once('.')
        .is_none_or(|(_, last)| is_top_level(last) && !text.contains("-."));
    text.len() <= 255 && text.split('.').all(is_label) && ends_well
}

fn is_mac(text: &str) -> bool {
    let grouped = |separator, digits: usize| {
        text.split(separator)
            .all(|group| group.len() == digits && is_hex(group))
            && [12, 16, 40].contains(&(text.split(separator).count() * digits))
    };
    grouped(':', 2) || grouped('-', 2) || grouped('.', 4)
}

fn is_request_uri(text: &str) -> bool {
    let absolute =
        text == "*" || text.starts_with('/') || matches(r"^[a-zA-Z][-+.a-zA-Z0-9]*:", text);
    absolute
        && !text.contains(|c: char| c.is_ascii_control())
        && !matches(r"^[^/:]*://[^/?@]* [^/?@]*([/?]|$)", text)
}

fn uuid_version(text: &str) -> Option<char> {
    let well_formed = matches(r"(?i)^[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}$", text);
    text.chars()
        .filter(|c| *c != '-')
        .nth(12)
        .filter(|_| well_formed)
}

/// The API server still takes leading zeros, as Go did before 1.17.
fn is_address(text: &str) -> bool {
    let mut unpadded = String::with_capacity(text.len());
    for part in text.split_inclusive(['.', ':']) {
        let significant = part.trim_start_matches('0');
        if significant.len() < part.len()
            && !significant.starts_with(|c: char| c.is_ascii_hexdigit())
        {
            unpadded.push('0');
        }
        unpadded.push_str(significant);
    }
    unpadded.parse::<std::net::IpAddr>().is_ok()
}

fn is_cidr(text: &str) -> bool {
    let Some((address, length)) = text.split_once('/') else {
        return false;
    };
    let longest = if address.contains(':') { 128 } else { 32 };
    is_address(address)
        && !length.starts_with('+')
        && length.parse::<u32>().is_ok_and(|length| length <= longest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_accept_and_refuse_as_the_api_server_does() {
        let cases: [(&str, &[&str], &[&str]); 10] = [
            (
                "ipv4",
                &["01.2.3.4", "0.0.0.0", "::ffff:1.2.3.4"],
                &["1.2.3", "256.1.1.1", "::1", "1..2.3"],
            ),
            (
                "ipv6",
                &["::", "00001::0", "2001:db8::1"],
                &["1.2.3.4", "fe80::1%eth0"],
            ),
            (
                "cidr",
                &["10.0.0.1/024", "::/0"],
                &["10.0.0.0", "10.0.0.0/33", "10.0.0.0/+8", "10.0.0.0/"],
            ),
            ("byte", &["eA==", "eB=="], &["", "eA", "e A=="]),
            (
                "date-time",
                &["2026-02-28t10:00:00.5z", "2026-02-28T10:00:00+01:00"],
                &["2026-02-30T10:00:00Z", "2026-02-28"],
            ),
            ("duration", &["1h30m", "3 days", "1d"], &["", "10", "1y"]),
            (
                "hostname",
                &["localhost", "a-b.example.com"],
                &["a_b", "a.example.", "a.b1", "-a"],
            ),
            (
                "uri",
                &["/a", "https://a.example/b c", "urn:x", "x:y://a b"],
                &["a/b", "", "http://a b/"],
            ),
            ("uuid", &["5d1c0e527a434b0e9c550f6a3b8e2d17"], &["5d1c0e52"]),
            (
                "mac",
                &["00:00:5e:00:53:01", "0000.5e00.5301"],
                &["00:00:5e:00:53"],
            ),
        ];
        for (name, good, bad) in cases {
            let (_, check) = FORMATS.iter().find(|(format, _)| *format == name).unwrap();
            good.iter()
                .for_each(|text| assert!(check(text), "{name} refused {text:?}"));
            bad.iter()
                .for_each(|text| assert!(!check(text), "{name} accepted {text:?}"));
        }
    }
}
