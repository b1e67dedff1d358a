//! Quantities, also those that are too large to count in billionths.
#![cfg(test)]

use kratchet_core::Quantity;

fn amount(text: &str) -> Quantity {
    Quantity::parse(text).unwrap()
}

#[test]
fn equal_amounts_print_alike() {
    let table = [
        ("0.5", "500m"),
        ("1024Mi", "1Gi"),
        ("1.5Gi", "1536Mi"),
        ("1e3", "1k"),
        ("128M", "128M"),
        ("-0.0000000001", "-1n"),
        ("+.", "0"),
        ("Ki", "0"),
        ("100Ei", "9223372036854775807"),
        ("0e400", "0"),
        ("1000000000000E", "1e30"),
        ("-001.50e40", "-15e39"),
        ("99999999999999999999999999999.9999999991", "1e29"),
        ("10e2147483647", "10e2147483647"),
    ];
    for (text, printed) in table {
        assert_eq!(amount(text).to_string(), printed, "{text}");
        assert_eq!(amount(printed), amount(text), "{text}");
    }
}

#[test]
fn refuses_unknown_suffixes() {
    for text in ["", "1K", "1GB", "1 Gi", "1e", "1.2.3", "1mi", "0x10"] {
        assert_eq!(Quantity::parse(text), None, "{text}");
    }
}

#[test]
fn large_amounts_keep_their_order() {
    let just_over = "1000000000000000000000000000000.000000001";
    let rising = ["-1e300", "-2e30", "-1e29", "-9e28", "0", "9e28", "1e29", "1e30", just_over, "9e299", "1e300"];
    assert!(rising.map(amount).is_sorted_by(|less, more| less < more));
    assert_eq!(amount(just_over).rounded_to_millis(), amount("1000000000000000000000000000000001m"));
}

#[test]
fn large_sums_are_exact() {
    let sums = [
        ("9e28", "9e28", "18e28"),
        ("1e30", "1n", "1000000000000000000000000000000.000000001"),
        ("1e29", "-1", "99999999999999999999999999999"),
        ("1e300", "-1e300", "0"),
        ("-5e299", "-5e299", "-1e300"),
        ("1e2000000000", "0", "1e2000000000"),
    ];
    for (left, right, sum) in sums.map(|(left, right, sum)| (amount(left), amount(right), amount(sum))) {
        assert_eq!((left + right, sum - right, sum - left), (sum, left, right));
    }
}

#[test]
fn a_sum_past_the_precision_rounds_away_from_zero() {
    assert!(amount("1e2000000000") + amount("1n") > amount("1e2000000000"));
}
