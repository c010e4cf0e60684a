//! Reads numbers with serde_json's parser. The standard library's would add a second one to engine.wasm, with its tables.

/// A finite number in decimal. Unlike JSON it may have a plus sign, leading zeros, or no digit on one side of its point.
pub(crate) fn parse_number(text: &str) -> Option<f64> {
    let (sign, unsigned) = match text.strip_prefix('-') {
        Some(rest) => ("-", rest),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    let (digits, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut all_digits = whole.bytes().chain(fraction.bytes()).peekable();
    if all_digits.peek().is_none() || !all_digits.all(|byte| byte.is_ascii_digit()) || text != text.trim_ascii_end() {
        return None;
    }
    let whole = whole.trim_start_matches('0');
    let whole = if whole.is_empty() { "0" } else { whole };
    parse_json_number(&[sign, whole, ".", fraction, "0", exponent].concat())
}

/// A number as JSON spells it.
#[inline(never)]
pub(crate) fn parse_json_number(text: &str) -> Option<f64> {
    serde_json::from_slice(text.as_bytes()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_reads_the_finite_numbers_that_the_standard_library_reads() {
        let parts = [
            "",
            "0",
            "007",
            "12",
            ".",
            "-",
            "+",
            "e",
            "E3",
            " ",
            "inf",
            "999",
            "9007199254740993",
        ];
        for first in parts {
            for second in parts {
                for third in parts {
                    for fourth in parts {
                        let text = [first, second, third, fourth].concat();
                        let expected = text.parse().ok().filter(|number: &f64| number.is_finite());
                        assert_eq!(parse_number(&text), expected, "{text:?}");
                    }
                }
            }
        }
    }
}
