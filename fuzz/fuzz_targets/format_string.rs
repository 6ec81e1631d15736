#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| crdgate::fuzzing::format_string(input));
