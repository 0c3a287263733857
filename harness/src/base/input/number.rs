//! Numbers as people type them.

/// Reads `72.5`, `72,5`, `72.5%` or `1,000.00`. A lone comma or point is the decimal mark, as the
/// numbers in a course's files are marks, which have no thousands.
pub fn parse_number(text: &str) -> Option<f64> {
    let text = text.trim().trim_end_matches('%').replace('\u{2212}', "-");
    let text = text.trim_end().replace(['\u{a0}', '\u{202f}'], "");
    let plain = match (text.rfind('.'), text.rfind(',')) {
        (Some(point), Some(comma)) if comma + 4 == point => text.replace(',', ""),
        (Some(point), Some(comma)) if point + 4 == comma => text.replace('.', "").replace(',', "."),
        _ => text.replace(',', "."),
    };
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_decimal_mark_is_read_and_nothing_else_is_guessed() {
        for text in ["72.5", "72,5", " 72,50 %", "+72.5"] {
            assert_eq!(parse_number(text), Some(72.5), "{text}");
        }
        assert_eq!(parse_number("1.000,00"), parse_number("1,000.00"));
        for text in ["", "NaN", "inf", "7,2.5", "1,2,3", "72 5", "A"] {
            assert_eq!(parse_number(text), None, "{text}");
        }
    }
}
